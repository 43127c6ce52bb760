package io.o2lake.format.record;

import java.util.ArrayList;
import java.util.List;

/** The records of one request that were not stored: all are counted, and the first few described. */
public final class Refusals {
    private static final int MAX_DESCRIBED = 100;

    /** Records and lines are counted from 1. */
    public record Refusal(int record, int line, String reason) {
        @Override
        public String toString() {
            return "record %s (line %s): %s".formatted(record, line, reason);
        }
    }

    private final List<Refusal> described = new ArrayList<>();
    private int count;

    public void add(int record, int line, String reason) {
        if (++count <= MAX_DESCRIBED) {
            described.add(new Refusal(record, line, reason));
        }
    }

    public int count() {
        return count;
    }

    public List<Refusal> described() {
        return described;
    }
}
