package io.o2lake.scheduler.deliver;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import io.o2lake.catalog.Deliveries;
import io.o2lake.catalog.NoticeSettings;
import io.o2lake.catalog.StoredRule;
import io.o2lake.scheduler.rule.Definitions;
import io.o2lake.scheduler.rule.Destination;
import io.o2lake.scheduler.rule.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Addresses a rule's notices to its destinations. */
public final class Letters {
    private final StoredRule stored;
    private final Rule rule;
    private final Supplier<List<Destination>> known;
    private final List<Deliveries.Letter> letters = new ArrayList<>();

    public Letters(StoredRule stored, Rule rule, NoticeSettings settings) {
        this.stored = stored;
        this.rule = rule;
        this.known = Suppliers.memoize(() -> settings.list(stored.org(), NoticeSettings.Kind.DESTINATION).stream()
                .map(setting -> Destination.stored(setting.definition()))
                .toList());
    }

    /** @param forPeople false if only an Alertmanager is to hear of it */
    public void add(Notice notice, boolean forPeople) {
        Set<String> alertmanagers = known.get().stream()
                .filter(destination -> destination.channel() instanceof Destination.Alertmanager)
                .map(Destination::name)
                .collect(toSet());
        String json = notice.toJson();
        rule
                .destinations()
                .orElseGet(() -> known.get().stream()
                        .filter(Destination::isDefault)
                        .map(Destination::name)
                        .toList())
                .stream()
                .filter(name -> forPeople || alertmanagers.contains(name))
                .forEach(name -> letters.add(new Deliveries.Letter(id(notice, name, json), name, json)));
    }

    /** While a refresh waits, the next has its id and is dropped, so they do not pile up in an outage. */
    private String id(Notice notice, String destination, String json) {
        return Definitions.id(stored.id(), destination, notice.status() == Notice.Status.REFRESH ? "" : json);
    }

    public List<Deliveries.Letter> all() {
        return List.copyOf(letters);
    }
}
