package io.o2lake.scheduler.files;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.o2lake.scheduler.rule.Field;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A file's documents as JSON in which every value is text, as it was written, and the line of each. */
final class YamlFile {
    private static final int MAX_CHARACTERS = 16 << 20;
    private static final int MAX_VALUES = 500_000;
    private static final int MAX_DEPTH = 20;

    static final class Unreadable extends Exception {
        private static final long serialVersionUID = 1;

        final int line;

        private Unreadable(@Nullable Mark mark, String message) {
            super(message);
            this.line = mark == null ? 1 : mark.getLine() + 1;
        }
    }

    private final ArrayNode documents = JsonNodeFactory.instance.arrayNode();
    private final Map<JsonPointer, Integer> lines = new HashMap<>();

    YamlFile(InputStream content) throws Unreadable {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        options.setCodePointLimit(MAX_CHARACTERS);
        options.setMaxAliasesForCollections(MAX_VALUES);
        try {
            for (Node document : new Yaml(options).composeAll(new UnicodeReader(content))) {
                documents.add(convert(document, JsonPointer.empty().appendIndex(documents.size()), 0));
            }
        } catch (MarkedYAMLException e) {
            throw new Unreadable(
                    e.getProblemMark(),
                    "This is not YAML: " + e.getProblem()
                            + (e.getContext() == null || e.getContextMark() == null
                                    ? ""
                                    : ", %s from line %s"
                                            .formatted(
                                                    e.getContext(),
                                                    e.getContextMark().getLine() + 1)));
        } catch (YAMLException e) {
            throw new Unreadable(
                    null,
                    e.getCause() instanceof CharacterCodingException
                            ? "The file is not in UTF-8"
                            : "This is not YAML: " + e.getMessage());
        }
    }

    List<Field> documents() {
        return Field.of(documents).items().stream()
                .filter(document -> !document.isAbsent())
                .toList();
    }

    /** For a key that is missing, the line of what should have it. */
    int line(JsonPointer place) {
        Integer line = lines.get(place);
        return line != null ? line : place.head() == null ? 1 : line(place.head());
    }

    private JsonNode convert(Node node, JsonPointer place, int depth) throws Unreadable {
        if (lines.size() > MAX_VALUES || depth > MAX_DEPTH) {
            throw new Unreadable(
                    node.getStartMark(),
                    "The file has over %s values, or is nested over %s deep".formatted(MAX_VALUES, MAX_DEPTH));
        }
        lines.putIfAbsent(place, node.getStartMark().getLine() + 1);
        if (node instanceof SequenceNode sequence) {
            ArrayNode items = documents.arrayNode();
            for (Node item : sequence.getValue()) {
                items.add(convert(item, place.appendIndex(items.size()), depth + 1));
            }
            return items;
        }
        if (node instanceof MappingNode mapping) {
            ObjectNode entries = documents.objectNode();
            for (NodeTuple entry : mapping.getValue()) {
                Mark mark = entry.getKeyNode().getStartMark();
                if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                    throw new Unreadable(mark, "A key must be text. Put a value that starts with { in quotes");
                }
                if (entries.has(key.getValue())) {
                    throw new Unreadable(mark, "'%s' is given twice".formatted(key.getValue()));
                }
                JsonPointer inner = place.appendProperty(key.getValue());
                lines.put(inner, mark.getLine() + 1);
                entries.set(key.getValue(), convert(entry.getValueNode(), inner, depth + 1));
            }
            return entries;
        }
        return node.getTag().equals(Tag.NULL)
                ? NullNode.getInstance()
                : TextNode.valueOf(((ScalarNode) node).getValue());
    }
}
