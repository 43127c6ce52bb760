package io.o2lake.bench.suite;

import io.o2lake.bench.data.LogRecord;

/** A filter on records. Words are in lower case, as they are in the data. */
public sealed interface Condition {
    boolean matches(LogRecord record);

    record Token(String word) implements Condition {
        @Override
        public boolean matches(LogRecord record) {
            return hasTokenStartingWith(record.message(), word, true);
        }
    }

    record Prefix(String start) implements Condition {
        @Override
        public boolean matches(LogRecord record) {
            return hasTokenStartingWith(record.message(), start, false);
        }
    }

    record Substring(String text) implements Condition {
        @Override
        public boolean matches(LogRecord record) {
            return record.message().contains(text);
        }
    }

    record Level(String level) implements Condition {
        @Override
        public boolean matches(LogRecord record) {
            return level.equals(record.level());
        }
    }

    record FromService(String name) implements Condition {
        @Override
        public boolean matches(LogRecord record) {
            return name.equals(record.pod().service().name());
        }
    }

    record FromPod(String name) implements Condition {
        @Override
        public boolean matches(LogRecord record) {
            return name.equals(record.pod().name());
        }
    }

    record SlowerThan(int millis) implements Condition {
        @Override
        public boolean matches(LogRecord record) {
            return record.durationMillis() != null && record.durationMillis() > millis;
        }
    }

    record TraceId(String id) implements Condition {
        @Override
        public boolean matches(LogRecord record) {
            return id.equals(record.traceId());
        }
    }

    private static boolean hasTokenStartingWith(String text, String word, boolean mustEndThere) {
        for (int at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
            if (!isInToken(text, at - 1) && !(mustEndThere && isInToken(text, at + word.length()))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isInToken(String text, int index) {
        return index >= 0 && index < text.length() && Character.isLetterOrDigit(text.charAt(index));
    }
}
