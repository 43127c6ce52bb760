/** Sign-in and access control of the Trino that we host. The decisions themselves are the catalog's. */
package io.o2lake.host.access;
