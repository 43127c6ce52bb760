package io.o2lake.promql.function;

import com.google.re2j.Pattern;
import io.o2lake.promql.run.Distinct;
import io.o2lake.promql.run.Grouping;
import io.o2lake.promql.run.Row;
import io.o2lake.promql.run.Rows;
import io.o2lake.promql.run.Run;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.syntax.Expr.Call;
import io.o2lake.promql.syntax.Expr.LabelList;
import io.o2lake.promql.syntax.Expr.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** {@code info}: adds the labels of the info series that have the same {@code instance} and {@code job}. */
public final class InfoJoin {
    private static final List<String> IDENTITY = List.of("instance", "job");
    private static final Grouping BY_IDENTITY = new Grouping(new LabelList(false, IDENTITY));

    private final Run run;
    private final List<Matcher> nameMatchers = new ArrayList<>();
    private final List<Matcher> dataMatchers = new ArrayList<>();

    public InfoJoin(Run run, Call call) {
        this.run = run;
        if (call.arguments().size() > 1) {
            for (Matcher matcher : ((Selector) call.argument(1)).matchers()) {
                (matcher.name().equals(Labels.NAME) ? nameMatchers : dataMatchers).add(matcher);
            }
        }
        if (nameMatchers.isEmpty()) {
            nameMatchers.add(Matcher.equal(Labels.NAME, "target_info"));
        } else if (nameMatchers.stream().allMatch(Matcher::isNegated)) {
            nameMatchers.add(new Matcher(Labels.NAME, Matcher.Kind.REGEX, ".+_info"));
        }
    }

    /** @param sampleTimes selects series, with the time of its latest sample as each one's value */
    public Rows apply(Rows input, Function<List<Matcher>, Rows> sampleTimes) {
        List<Row> rows = run.collect(input);
        List<Matcher> matchers = Run.concat(List.of(nameMatchers, dataMatchers));
        for (String name : IDENTITY) {
            String values = rows.stream()
                    .map(row -> Pattern.quote(row.label(name)))
                    .distinct()
                    .collect(Collectors.joining("|"));
            matchers.add(new Matcher(name, Matcher.Kind.REGEX, values));
        }
        Map<Labels, List<Row>> infos = BY_IDENTITY.collect(run, sampleTimes.apply(matchers));
        Distinct results = new Distinct(run);
        for (Row row : rows) {
            run.check();
            if (Matcher.allMatch(nameMatchers, row.labels())) {
                results.add(row);
            } else {
                Labels identity = BY_IDENTITY.of(row);
                enrich(row, identity.size() == 0 ? List.of() : infos.getOrDefault(identity, List.of()), results);
                run.release(row);
            }
        }
        infos.values().forEach(list -> list.forEach(run::release));
        return results.rows();
    }

    private void enrich(Row row, List<Row> candidates, Distinct results) {
        Map<Set<Row>, Row> byInfos = new HashMap<>();
        for (int step = 0; step < row.steps(); step++) {
            if (row.has(step)) {
                Set<Row> infos = newest(candidates, step);
                if (!infos.isEmpty() || Matcher.allMatch(dataMatchers, Labels.EMPTY)) {
                    Row result = byInfos.computeIfAbsent(
                            infos, _ -> results.row(labels(row, infos), row.dropsName(), row.steps()));
                    Distinct.copy(row, result, step);
                }
            }
        }
    }

    /** Of each info metric, the series with the latest sample: the others are those that it has replaced. */
    private static Set<Row> newest(List<Row> candidates, int step) {
        Map<String, Row> newest = new HashMap<>();
        for (Row candidate : candidates) {
            if (candidate.has(step)) {
                newest.merge(candidate.name(), candidate, (known, other) -> {
                    double time = known.values()[step];
                    if (time == other.values()[step]) {
                        throw Run.error("found duplicate series for info metric: existing %1$s @ %2$s, new %3$s @ %2$s"
                                .formatted(known.labels(), Math.round(time * 1000), other.labels()));
                    }
                    return time > other.values()[step] ? known : other;
                });
            }
        }
        return Set.copyOf(newest.values());
    }

    private Labels labels(Row row, Set<Row> infos) {
        Map<String, String> labels = new HashMap<>();
        for (Row info : infos) {
            info.labels().forEach((name, value) -> {
                boolean isWanted = dataMatchers.isEmpty()
                        || dataMatchers.stream()
                                .anyMatch(matcher -> matcher.name().equals(name));
                if (isWanted && !name.equals(Labels.NAME) && row.label(name).isEmpty()) {
                    String other = labels.put(name, value);
                    if (other != null && !other.equals(value)) {
                        throw Run.error("conflicting label: " + name);
                    }
                }
            });
        }
        labels.putAll(row.labels().toMap());
        return Labels.of(labels);
    }
}
