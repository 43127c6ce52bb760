package io.o2lake.lake.scan;

import io.trino.spi.predicate.Domain;
import java.io.IOException;
import java.util.List;

/** A share of a published file. */
public record FileUnit(ScanContext context, ScanPart.Published part) implements Unit.Branch {
    @Override
    public long minMicros() {
        return part.file().minMicros();
    }

    @Override
    public long maxMicros() {
        return part.file().maxMicros();
    }

    @Override
    public long rowCount() {
        return part.rowCount();
    }

    @Override
    public List<Unit> divide() throws IOException {
        // A join may have narrowed the filter since the file was chosen.
        if (context.spec()
                .filter()
                .within(column -> column.equals(Column.TIMESTAMP)
                        ? ScanPlanner.times(part.file())
                        : Domain.all(column.type().sqlType()))
                .keepsNone()) {
            context.stats().add(ScanStats.Count.ROWS_REMOVED_BY_BOUNDS, rowCount());
            return List.of();
        }
        context.stats().add(ScanStats.Count.FILES_OPENED, part.share() == 0 ? 1 : 0);
        IndexedFile file = IndexedFile.open(context, part.file());
        return file.runs(
                part.rowGroups(file.footer().rowGroupCount()), context.spec().filter());
    }
}
