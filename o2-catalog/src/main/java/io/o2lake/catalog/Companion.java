package io.o2lake.catalog;

import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;

/** A change to the catalog that commits together with a statement's files. If it cannot be made, they are not published. */
public final class Companion {
    public static final Companion NONE = new Companion(_ -> true);

    private final Predicate<Handle> change;

    Companion(Predicate<Handle> change) {
        this.change = change;
    }

    boolean apply(Handle transaction) {
        return change.test(transaction);
    }
}
