package io.o2lake.connector.function;

import static io.airlift.slice.Slices.utf8Slice;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.function.Description;
import io.trino.spi.function.ScalarFunction;
import io.trino.spi.function.SqlNullable;
import io.trino.spi.function.SqlType;
import io.trino.spi.type.StandardTypes;
import io.trino.spi.type.VarcharType;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** OpenObserve's functions on arrays and objects that are stored as JSON text. Other text gives null, except where said. */
public final class JsonFunctions {
    private static final String TEXT = StandardTypes.VARCHAR;
    private static final String TEXTS = "array(varchar)";

    private static final Comparator<JsonNode> ORDER = Comparator.comparing((JsonNode value) -> !value.isNumber())
            .thenComparing(JsonNode::decimalValue)
            .thenComparing(value -> utf8Slice(JsonText.plain(value)));

    private JsonFunctions() {}

    @ScalarFunction("spath")
    @Description("The text at a path of keys, such as 'a.b', in a JSON object")
    @SqlNullable
    @SqlType(TEXT)
    public static @Nullable Slice spath(@SqlType(TEXT) Slice json, @SqlType(TEXT) Slice path) {
        JsonNode value = JsonText.parse(json);
        for (String key : Splitter.on('.').split(path.toStringUtf8())) {
            value = value.path(key);
        }
        return value.isMissingNode() || value.isNull() ? null : utf8Slice(JsonText.plain(value));
    }

    @ScalarFunction("arrcount")
    @Description("The length of a JSON array, or 0 for other text")
    @SqlType(StandardTypes.BIGINT)
    public static long count(@SqlType(TEXT) Slice json) {
        return JsonText.elements(json).map(List::size).orElse(0);
    }

    @ScalarFunction("arrindex")
    @Description("The elements of a JSON array between two positions, which count from 0 and are both included")
    @SqlNullable
    @SqlType(TEXT)
    public static @Nullable Slice slice(
            @SqlType(TEXT) Slice json,
            @SqlType(StandardTypes.BIGINT) long first,
            @SqlType(StandardTypes.BIGINT) long last) {
        return JsonText.elements(json)
                .map(elements -> {
                    int end = Math.clamp(last, -1, elements.size() - 1) + 1;
                    return JsonText.array(elements.subList(Math.clamp(first, 0, end), end));
                })
                .orElse(null);
    }

    @ScalarFunction("arrsort")
    @Description("A JSON array in ascending order, numbers first; null if it is empty")
    @SqlNullable
    @SqlType(TEXT)
    public static @Nullable Slice ascending(@SqlType(TEXT) Slice json) {
        return sorted(json, ORDER);
    }

    @ScalarFunction("arr_descending")
    @Description("A JSON array in descending order; null if it is empty")
    @SqlNullable
    @SqlType(TEXT)
    public static @Nullable Slice descending(@SqlType(TEXT) Slice json) {
        return sorted(json, ORDER.reversed());
    }

    private static @Nullable Slice sorted(Slice json, Comparator<JsonNode> order) {
        return JsonText.elements(json)
                .filter(elements -> !elements.isEmpty())
                .map(elements -> JsonText.array(ImmutableList.sortedCopyOf(order, elements)))
                .orElse(null);
    }

    @ScalarFunction("arrjoin")
    @Description("The elements of a JSON array, joined by a delimiter")
    @SqlNullable
    @SqlType(TEXT)
    public static @Nullable Slice join(@SqlType(TEXT) Slice json, @SqlType(TEXT) Slice delimiter) {
        return JsonText.elements(json)
                .map(elements ->
                        utf8Slice(elements.stream().map(JsonText::plain).collect(joining(delimiter.toStringUtf8()))))
                .orElse(null);
    }

    @ScalarFunction("arrzip")
    @Description("The elements of two JSON arrays joined in pairs, as many as the shorter has")
    @SqlNullable
    @SqlType(TEXT)
    public static @Nullable Slice zip(
            @SqlType(TEXT) Slice left, @SqlType(TEXT) Slice right, @SqlType(TEXT) Slice delimiter) {
        return JsonText.elements(left)
                .flatMap(firsts -> JsonText.elements(right)
                        .map(seconds -> JsonText.array(IntStream.range(0, Math.min(firsts.size(), seconds.size()))
                                .<JsonNode>mapToObj(index -> TextNode.valueOf(JsonText.plain(firsts.get(index))
                                        + delimiter.toStringUtf8()
                                        + JsonText.plain(seconds.get(index))))
                                .toList())))
                .orElse(null);
    }

    @ScalarFunction("cast_to_arr")
    @Description("A JSON array as an SQL array of text")
    @SqlNullable
    @SqlType(TEXTS)
    public static @Nullable Block toSqlArray(@SqlType(TEXT) Slice json) {
        return JsonText.elements(json)
                .map(elements -> texts(elements.stream()
                        .map(element -> Optional.of(element)
                                .filter(value -> !value.isNull())
                                .map(JsonText::plain))))
                .orElse(null);
    }

    @ScalarFunction("to_array_string")
    @Description("An SQL array of text as a JSON array")
    @SqlType(TEXT)
    public static Slice fromSqlArray(@SqlType(TEXTS) Block texts) {
        return JsonText.array(IntStream.range(0, texts.getPositionCount())
                .<JsonNode>mapToObj(index -> texts.isNull(index)
                        ? NullNode.getInstance()
                        : TextNode.valueOf(
                                VarcharType.VARCHAR.getSlice(texts, index).toStringUtf8()))
                .toList());
    }

    @ScalarFunction("string_to_array_v2")
    @Description("Splits text at any of the characters, and drops the empty pieces")
    @SqlType(TEXTS)
    public static Block split(@SqlType(TEXT) Slice text, @SqlType(TEXT) Slice characters) {
        // Unlike Guava's splitter, this one takes a character beyond U+FFFF as one.
        StringTokenizer pieces = new StringTokenizer(text.toStringUtf8(), characters.toStringUtf8());
        return texts(Collections.list(pieces).stream().map(piece -> Optional.of((String) piece)));
    }

    private static Block texts(Stream<Optional<String>> values) {
        BlockBuilder block = VarcharType.VARCHAR.createBlockBuilder(null, 8);
        values.forEachOrdered(value ->
                value.ifPresentOrElse(text -> VarcharType.VARCHAR.writeString(block, text), block::appendNull));
        return block.build();
    }
}
