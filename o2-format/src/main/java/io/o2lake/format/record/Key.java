package io.o2lake.format.record;

import com.fasterxml.jackson.core.io.SerializedString;
import io.o2lake.format.text.Characters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A key path of the records being read. Keys form a tree, so that a path is normalized once, not once a record. */
public final class Key {
    static final int NOT_TIME = Integer.MAX_VALUE;
    /** The top-level keys that give the event time, strongest first. */
    public static final List<String> TIME_KEYS = List.of("_timestamp", "@timestamp", "timestamp", "time", "date");

    /** The time keys before this rank exist only to give the time, so they do not stay as columns. */
    static final int FIRST_ORDINARY_TIME_RANK = 2;

    private static final int OVERHEAD_BYTES = 320;

    private final KeyTree tree;
    private final SerializedString sent;
    private final String name;
    private final int depth;
    private final int timeRank;
    // Jackson throws when it is to look for a name with half a surrogate pair, which bad UTF-8 can give.
    private final boolean guessable;
    private @Nullable Map<String, Key> children;
    // Records of one sender repeat their keys in order, which makes these good guesses.
    private @Nullable Key firstChild;
    private @Nullable Key nextSibling;
    private @Nullable RepeatedObjects objects;

    BatchBuilder.@Nullable Slot slot;

    private Key(KeyTree tree, String sent, String name, int depth) {
        this.tree = tree;
        this.sent = new SerializedString(sent);
        this.name = name;
        this.depth = depth;
        this.guessable = sent.codePoints().noneMatch(codePoint -> Character.getType(codePoint) == Character.SURROGATE);
        this.timeRank = depth == 1 && TIME_KEYS.contains(sent) ? TIME_KEYS.indexOf(sent) : NOT_TIME;
    }

    static Key root(KeyTree tree) {
        return new Key(tree, "", "", 0);
    }

    /** The objects that this key has had for its value. */
    RepeatedObjects objects() {
        if (objects == null) {
            objects = new RepeatedObjects(tree);
        }
        return objects;
    }

    /** The key of this object that followed {@code previous} last time. */
    @Nullable
    Key guess(@Nullable Key previous) {
        Key next = previous == null ? firstChild : previous.nextSibling;
        return next != null && next.guessable ? next : null;
    }

    SerializedString sent() {
        return sent;
    }

    /** The key {@code sent} inside this object, where it follows {@code previous}. */
    public Key child(String sent, @Nullable Key previous) {
        if (children == null) {
            children = new HashMap<>();
        }
        Key child = children.get(sent);
        if (child == null) {
            child = new Key(tree, sent, depth == 0 ? normalize(sent) : name + "_" + normalize(sent), depth + 1);
            children.put(sent, child);
            tree.grow(OVERHEAD_BYTES + 2 * (sent.length() + child.name.length()));
        }
        if (previous == null) {
            firstChild = child;
        } else {
            previous.nextSibling = child;
        }
        return child;
    }

    /** Lower case; letters and digits of any script stay, and anything else becomes an underscore. */
    public static String normalize(String key) {
        StringBuilder name = new StringBuilder(key.length());
        for (int index = 0; index < key.length(); ) {
            int codePoint = key.codePointAt(index);
            name.appendCodePoint(Characters.isLetterOrDigit(codePoint) ? Character.toLowerCase(codePoint) : '_');
            index += Character.charCount(codePoint);
        }
        return name.isEmpty() ? "_" : name.toString();
    }

    /** The flattened name, before collisions are settled. */
    String name() {
        return name;
    }

    int depth() {
        return depth;
    }

    /** This key's place in {@link #TIME_KEYS}, or {@link #NOT_TIME}. */
    int timeRank() {
        return timeRank;
    }
}
