package io.o2lake.promql.run;

import java.util.List;
import java.util.function.Consumer;

/** An instant vector at every step, in parts that threads read independently. It is read once, and no row is empty. */
public record Rows(List<Part> parts) {
    public static final Rows NONE = new Rows(List.of());

    public interface Part {
        void read(Consumer<Row> sink);
    }

    /** Changes each row as it passes. */
    public Rows map(Consumer<Row> change) {
        return new Rows(parts.stream()
                .<Part>map(part -> sink -> part.read(row -> {
                    change.accept(row);
                    if (!row.isEmpty()) {
                        sink.accept(row);
                    }
                }))
                .toList());
    }
}
