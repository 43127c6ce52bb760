/**
 * The database that says what the lake holds, and through which its processes agree. {@link
 * io.o2lake.catalog.Catalog} leads to the rest. Any method may throw {@link io.o2lake.catalog.CatalogException}.
 */
package io.o2lake.catalog;
