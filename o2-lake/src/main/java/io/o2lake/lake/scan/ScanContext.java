package io.o2lake.lake.scan;

import io.o2lake.catalog.StreamSchema;
import io.o2lake.catalog.Watermark;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshRows;

/** What the units of one scan share. Safe for many threads. */
public record ScanContext(Lake lake, FreshRows freshRows, ScanSpec spec, ScanStats stats, RowSelector selector) {
    public static ScanContext of(Lake lake, FreshRows freshRows, ScanSpec spec) {
        ScanStats stats = new ScanStats();
        return new ScanContext(lake, freshRows, spec, stats, new RowSelector(stats));
    }

    StreamSchema stream() {
        return spec.snapshot().schema();
    }

    public Unit unit(ScanPart part) {
        return switch (part) {
            case ScanPart.Published file -> new FileUnit(this, file);
            case ScanPart.Fresh(Watermark watermark) -> new FreshUnit(this, watermark);
        };
    }
}
