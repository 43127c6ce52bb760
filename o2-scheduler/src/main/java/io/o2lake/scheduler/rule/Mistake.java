package io.o2lake.scheduler.rule;

import com.fasterxml.jackson.core.JsonPointer;

/** Something wrong in a definition, and where in it. */
public final class Mistake extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final JsonPointer place;

    Mistake(JsonPointer place, String message) {
        super(message);
        this.place = place;
    }

    public JsonPointer place() {
        return place;
    }
}
