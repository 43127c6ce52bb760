/** OpenObserve's management API, over the catalog. */
package io.o2lake.gateway;
