package io.o2lake.format.column;

import io.airlift.slice.Slice;
import org.jspecify.annotations.Nullable;

/** A text that many rows have. It remembers its id in the column that took it last, which then need not read it again. */
public final class SharedText {
    final Slice text;
    // Not the column itself, which this may outlive.
    long columnNumber;
    int id;

    public SharedText(Slice text) {
        this.text = text;
    }

    public Slice text() {
        return text;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SharedText shared && text.equals(shared.text);
    }

    @Override
    public int hashCode() {
        return TextTable.hash(text.byteArray(), text.byteArrayOffset(), text.length());
    }
}
