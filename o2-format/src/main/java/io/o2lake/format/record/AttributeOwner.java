package io.o2lake.format.record;

import java.util.Locale;

/** What an attribute of a stored span describes, which decides the name of its column. */
public enum AttributeOwner {
    RESOURCE("service_"),
    SCOPE("scope_"),
    SPAN("");

    private final String prefix;

    AttributeOwner(String prefix) {
        this.prefix = prefix;
    }

    public String column(String key) {
        return prefix + Key.normalize(key);
    }

    /** For when the usual name is a fixed column's, or another owner's attribute has it. */
    public String spareColumn(String key) {
        return prefix + "attr_" + Key.normalize(key);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
