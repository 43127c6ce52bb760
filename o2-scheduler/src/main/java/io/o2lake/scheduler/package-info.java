/**
 * Runs rules: alerts, derived streams and reports. A rule is read in {@code rule} or {@code files}, and lies in the
 * catalog. {@code run} takes a turn of it, {@code write} stores what that derived, and {@code deliver} sends its notices.
 */
package io.o2lake.scheduler;
