package io.o2lake.catalog;

/** The rows of one stream of one WAL whose {@code _seq} is above {@code after} and up to {@code through}. */
public record WalRange(String walId, long after, long through) {}
