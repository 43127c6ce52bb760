package io.o2lake.catalog;

/**
 * What holds for the whole lake. It is kept in the catalog, so that no two nodes can disagree about what to delete.
 *
 * @param id ties a catalog to its store
 * @param retentionDays for streams that set none
 * @param maxBytes the cap on all live files and sidecars, or 0 for none
 */
public record LakeSettings(String id, int version, int retentionDays, long maxBytes) {}
