/**
 * The Trino connector. {@link io.o2lake.connector.LakeMetadata} takes a snapshot and what the planner pushes down,
 * {@link io.o2lake.connector.LakeSplitManager} divides the scan, and {@link io.o2lake.connector.LakePageSource} runs a
 * share of it.
 */
package io.o2lake.connector;
