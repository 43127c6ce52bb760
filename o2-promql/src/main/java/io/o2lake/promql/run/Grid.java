package io.o2lake.promql.run;

/** The times at which an expression is evaluated. Each is a <i>step</i>, numbered from zero. */
public record Grid(long startMillis, long stepMillis, int steps) {
    public static Grid at(long timeMillis) {
        return new Grid(timeMillis, 0, 1);
    }

    public long time(int step) {
        return startMillis + step * stepMillis;
    }

    public long endMillis() {
        return time(steps - 1);
    }
}
