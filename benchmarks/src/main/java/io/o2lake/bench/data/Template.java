package io.o2lake.bench.data;

import io.o2lake.bench.data.Slots.Draw;
import io.o2lake.bench.data.Slots.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One log statement. A record has the status and duration as fields when its text mentions them. */
record Template(int weight, String level, List<Slot> slots, boolean hasStatus, boolean hasDuration) {
    private static final Pattern NAMED_SLOT = Pattern.compile("\\{([^}]+)}");
    private static final Pattern LONG_NUMBER = Pattern.compile("(\\d{5,})");
    private static final Pattern ERROR = Pattern.compile("ERROR|FATAL|\\[error]");
    private static final Pattern WARNING = Pattern.compile("WARN|\\[warn]");

    static Template parse(int weight, String level, String text) {
        return new Template(
                weight,
                level,
                split(text, NAMED_SLOT, Slots::named),
                text.contains("{status}"),
                text.contains("{duration}"));
    }

    /** Long numbers are drawn anew, since a few thousand lines repeated as they are would compress to nothing. */
    static Template imitate(String line) {
        String level = "info";
        if (ERROR.matcher(line).find()) {
            level = "error";
        } else if (WARNING.matcher(line).find()) {
            level = "warn";
        }
        return new Template(1, level, split(line, LONG_NUMBER, number -> Slots.digits(number.length())), false, false);
    }

    String fill(Draw draw) {
        StringBuilder text = new StringBuilder(256);
        for (Slot slot : slots) {
            slot.append(text, draw);
        }
        return text.toString();
    }

    private static List<Slot> split(String text, Pattern variable, Function<String, Slot> toSlot) {
        List<Slot> slots = new ArrayList<>();
        Matcher matcher = variable.matcher(text);
        int position = 0;
        while (matcher.find()) {
            slots.add(Slots.literal(text.substring(position, matcher.start())));
            slots.add(toSlot.apply(matcher.group(1)));
            position = matcher.end();
        }
        slots.add(Slots.literal(text.substring(position)));
        return List.copyOf(slots);
    }
}
