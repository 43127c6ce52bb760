package io.o2lake.gateway.prometheus;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.o2lake.promql.series.Exemplar;
import io.o2lake.promql.series.Labels;
import io.o2lake.promql.series.Matcher;
import io.o2lake.promql.series.Metadata;
import io.o2lake.promql.series.Quoting;
import io.o2lake.promql.series.Selection;
import io.o2lake.promql.series.SeriesSource;
import io.o2lake.promql.syntax.Expr.Selector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The calls that list what there is, without evaluating anything. */
record Lookups(PromqlParameters parameters, SeriesSource source) {
    private static final Pattern ESCAPE = Pattern.compile("__|_(10\\p{XDigit}{4}|\\p{XDigit}{1,5})_");

    Reply series() {
        List<List<Matcher>> selectors = parameters.selectors();
        if (selectors.isEmpty()) {
            throw PromqlParameters.badData("no match[] parameter provided");
        }
        return list(selectors, source::series, ResultJson::writeLabels);
    }

    Reply labelNames() {
        return list(selectorsOrAll(), source::labelNames, JsonGenerator::writeString);
    }

    /** A name that a path cannot hold comes as {@code U__}, with {@code _2e_} for a dot and {@code __} for {@code _}. */
    Reply labelValues(String escaped) {
        String name = !escaped.startsWith("U__")
                ? escaped
                : ESCAPE.matcher(escaped.substring(3))
                        .replaceAll(escape -> java.util.regex.Matcher.quoteReplacement(
                                escape.group(1) == null
                                        ? "_"
                                        : Character.toString(Integer.parseInt(escape.group(1), 16))));
        if (!Quoting.isValidLabelName(name)) {
            throw PromqlParameters.badData("invalid label name: " + Quoting.quote(name));
        }
        return list(selectorsOrAll(), selection -> source.labelValues(name, selection), JsonGenerator::writeString);
    }

    private List<List<Matcher>> selectorsOrAll() {
        List<List<Matcher>> selectors = parameters.selectors();
        return selectors.isEmpty() ? List.of(List.of()) : selectors;
    }

    private <T extends Comparable<T>> Reply list(
            List<List<Matcher>> selectors, Function<Selection, Collection<T>> find, Reply.Element<T> element) {
        int limit = parameters.limit();
        Set<T> found = new TreeSet<>();
        parameters.selections(selectors).forEach(selection -> found.addAll(find.apply(selection)));
        return Reply.ofList(found, limit, element);
    }

    Reply metadata() {
        int limit = parameters.integer("limit", -1);
        int perMetric = parameters.integer("limit_per_metric", 0);
        Map<String, List<Metadata>> byMetric = new TreeMap<>();
        for (Metadata metadata :
                source.metadata(Optional.of(parameters.text("metric")).filter(name -> !name.isEmpty()))) {
            byMetric.computeIfAbsent(metadata.metric(), _ -> new ArrayList<>()).add(metadata);
        }
        Reply.Data data = json -> {
            json.writeStartObject();
            for (Map.Entry<String, List<Metadata>> metric :
                    Iterables.limit(byMetric.entrySet(), limit < 0 ? Integer.MAX_VALUE : limit)) {
                json.writeArrayFieldStart(metric.getKey());
                for (Metadata metadata :
                        Iterables.limit(metric.getValue(), perMetric > 0 ? perMetric : Integer.MAX_VALUE)) {
                    json.writeStartObject();
                    json.writeStringField("type", metadata.type());
                    json.writeStringField("help", metadata.help());
                    json.writeStringField("unit", metadata.unit());
                    json.writeEndObject();
                }
                json.writeEndArray();
            }
            json.writeEndObject();
        };
        return new Reply(data, byMetric.size());
    }

    /** Of every series that one of the query's selectors matches. */
    Reply exemplars() {
        List<List<Matcher>> selectors = Streams.stream(parameters.query().descendants())
                .flatMap(expr -> expr instanceof Selector selector ? Stream.of(selector.matchers()) : Stream.empty())
                .distinct()
                .toList();
        Map<Labels, List<Exemplar>> found = new TreeMap<>();
        parameters.selections(selectors).forEach(selection -> found.putAll(source.exemplars(selection)));
        Reply list = Reply.ofList(found.entrySet(), Integer.MAX_VALUE, (json, series) -> {
            json.writeStartObject();
            json.writeFieldName("seriesLabels");
            ResultJson.writeLabels(json, series.getKey());
            json.writeArrayFieldStart("exemplars");
            SampleText text = new SampleText();
            for (Exemplar exemplar : series.getValue()) {
                json.writeStartObject();
                json.writeFieldName("labels");
                ResultJson.writeLabels(json, exemplar.labels());
                json.writeFieldName("value");
                text.number(exemplar.value()).writeTo(json);
                json.writeFieldName("timestamp");
                text.time(exemplar.timeMillis()).writeTo(json);
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        });
        return new Reply(
                list.data(), found.values().stream().mapToLong(List::size).sum());
    }
}
