/** The operator's commands. They work on the catalog and the store directly, so they need no server to be up. */
package io.o2lake.cli.admin;
