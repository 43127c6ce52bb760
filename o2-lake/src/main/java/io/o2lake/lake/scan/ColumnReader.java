package io.o2lake.lake.scan;

import io.o2lake.format.column.Blocks;
import io.o2lake.format.column.Casts;
import io.o2lake.format.column.ColumnType;
import io.o2lake.format.column.Rows;
import io.o2lake.format.record.StreamSettings;
import io.o2lake.format.text.FullText;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads stored rows as a query's columns: cast to their types, null where absent, and {@code _text} put together. */
record ColumnReader(Rows rows, StreamSettings settings) {
    List<String> textSources() {
        return FullText.sources(settings, rows.columns().keySet());
    }

    Domain bounds(Column column) {
        ColumnType stored = rows.columns().get(column.name());
        if (stored == null && !column.equals(Column.TEXT)) {
            return Domain.onlyNull(column.type().sqlType());
        }
        // Values of another type sort in another way.
        return stored != null && stored.isStoredLike(column.type())
                ? rows.bounds(column.name())
                : Domain.all(column.type().sqlType());
    }

    Rows.Cursor read(Column column, int[] selected) throws IOException {
        if (column.equals(Column.TEXT)) {
            return readText(selected);
        }
        ColumnType stored = rows.columns().get(column.name());
        if (stored == null) {
            return count -> Blocks.nulls(column.type(), count);
        }
        Rows.Cursor cursor = rows.read(column.name(), selected);
        return count -> Casts.cast(cursor.next(count), stored, column.type());
    }

    private Rows.Cursor readText(int[] selected) throws IOException {
        List<String> sources = textSources();
        List<Rows.Cursor> cursors = new ArrayList<>();
        for (String source : sources) {
            cursors.add(read(new Column(source, ColumnType.VARCHAR), selected));
        }
        return count -> FullText.join(sources, next(cursors, count), count);
    }

    static List<Block> next(List<Rows.Cursor> cursors, int count) throws IOException {
        List<Block> blocks = new ArrayList<>();
        for (Rows.Cursor cursor : cursors) {
            blocks.add(cursor.next(count));
        }
        return blocks;
    }
}
