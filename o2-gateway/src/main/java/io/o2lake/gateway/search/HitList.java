package io.o2lake.gateway.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;

/** Hits as trees, for a route that rearranges a limited number of them. */
final class HitList implements Search.Sink {
    private final List<ObjectNode> all = new ArrayList<>();
    /** Only there to refuse what no reply could hold. */
    private final Hits measure = Results.whole();

    @Override
    public void add(ObjectNode hit) {
        measure.add(hit);
        all.add(hit);
    }

    @Override
    public boolean startOver() {
        all.clear();
        return measure.startOver();
    }

    List<ObjectNode> all() {
        return all;
    }
}
