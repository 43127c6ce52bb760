package io.o2lake.catalog.access;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import java.util.Arrays;
import java.util.Locale;

public enum Role {
    ADMIN(Right.INGEST, Right.READ, Right.EDIT, Right.ADMINISTER),
    EDITOR(Right.INGEST, Right.READ, Right.EDIT),
    VIEWER(Right.READ),
    INGEST_ONLY(Right.INGEST);

    private final ImmutableSet<Right> rights;

    Role(Right... rights) {
        this.rights = Sets.immutableEnumSet(Arrays.asList(rights));
    }

    public static Role parse(String name) {
        String spelled = name.strip().toLowerCase(Locale.ROOT).replace('_', '-');
        return Arrays.stream(values())
                .filter(role -> role.toString().equals(spelled))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("A role is one of " + Arrays.toString(values())));
    }

    boolean has(Right right) {
        return rights.contains(right);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
