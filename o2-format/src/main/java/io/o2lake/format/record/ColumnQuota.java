package io.o2lake.format.record;

import static com.google.common.base.Preconditions.checkArgument;

import io.o2lake.format.column.OwnColumns;
import java.util.HashSet;
import java.util.Set;

/** Decides which fields get a column, given those that the stream has. The others go to {@code _all}. */
public final class ColumnQuota {
    public static final int MAX_COLUMNS = 1000;
    public static final int MAX_NAME_LENGTH = 255;

    private final Set<String> existing;
    private final StreamSettings settings;
    private final Set<String> added = new HashSet<>();

    public ColumnQuota(Set<String> existing, StreamSettings settings) {
        this.existing = existing;
        this.settings = settings;
    }

    /** Refuses a name that a user may not give to a column. */
    public static void checkName(String name) {
        checkArgument(!OwnColumns.NAMES.contains(name), "%s is one of the product's own columns", name);
        checkArgument(
                name.codePointCount(0, name.length()) <= MAX_NAME_LENGTH,
                "A column's name has at most %s characters",
                MAX_NAME_LENGTH);
    }

    /** Whether the field has a column or, from now on, gets one. */
    public boolean admit(String name) {
        if (!settings.definedFields().isEmpty()
                && !settings.definedFields().contains(name)
                && !settings.alwaysHasColumn(name)) {
            return false;
        }
        if (existing.contains(name) || added.contains(name) || OwnColumns.NAMES.contains(name)) {
            return true;
        }
        boolean fits = existing.size() + added.size() < MAX_COLUMNS
                && name.codePointCount(0, name.length()) <= MAX_NAME_LENGTH;
        return (fits || settings.alwaysHasColumn(name)) && added.add(name);
    }
}
