package io.o2lake.promql.script;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.o2lake.promql.Engine;
import io.o2lake.promql.Query;
import io.o2lake.promql.QueryException;
import io.o2lake.promql.Result;
import io.o2lake.promql.series.Floats;
import io.o2lake.promql.syntax.Durations;
import io.o2lake.promql.syntax.Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Runs one script's commands in order. */
public final class Script {
    private static final Pattern LOAD = Pattern.compile("load(_with_nhcb)?\\s+(\\S+)");
    private static final Pattern EVAL = Pattern.compile("eval(?:_(fail|warn|ordered|info))?\\s+"
            + "(?:instant\\s+(?:at\\s+(\\S+)\\s+)?|range\\s+from\\s+(\\S+)\\s+to\\s+(\\S+)\\s+step\\s+(\\S+)\\s+)(.+)");

    /** An evaluation is unsupported if its query does not parse. Each of those two lists says where and why. */
    public record Score(int passed, List<String> failed, List<String> unsupported, int lackingStartTimes) {}

    private Script() {}

    public static Score run(String name, String text, Engine engine, ScriptStorage storage) {
        List<String> lines = text.replace("\uFEFF", "")
                .lines()
                .map(String::strip)
                .map(line -> line.startsWith("#") ? "" : line)
                .toList();
        int passed = 0;
        int lackingStartTimes = 0;
        boolean lostStartTimes = false;
        List<String> failed = new ArrayList<>();
        List<String> unsupported = new ArrayList<>();
        storage.clear();
        for (int at = 0; at < lines.size(); ) {
            String command = lines.get(at++);
            String where = name + ":" + at + ": " + command;
            if (command.equals("clear")) {
                storage.clear();
                lostStartTimes = false;
            } else if (!command.isEmpty()) {
                int first = at;
                // A scalar ends an evaluation without a blank line.
                while (at < lines.size()
                        && !lines.get(at).isEmpty()
                        && Floats.parse(lines.get(at - 1)).isEmpty()) {
                    at++;
                }
                List<String> body = lines.subList(first, at);
                java.util.regex.Matcher load = LOAD.matcher(command);
                if (load.matches()) {
                    List<Result.Series> series = Load.parse(millis(load.group(2)), body, load.group(1) != null);
                    storage.load(series);
                    lostStartTimes |= !storage.keepsStartTimes()
                            && series.stream().anyMatch(one -> one.samples().hasStartTimes());
                    continue;
                }
                java.util.regex.Matcher eval = EVAL.matcher(command);
                checkArgument(eval.matches(), "%s is no command", where);
                try {
                    Parser.parse(eval.group(6));
                } catch (QueryException e) {
                    unsupported.add(where + "\n    " + e.getMessage());
                    continue;
                }
                try {
                    new Evaluation(engine, storage.source(), new Expectation(eval.group(1), body), storage.isQuick())
                            .check(query(eval));
                    passed++;
                } catch (AssertionError | RuntimeException e) {
                    if (lostStartTimes && e instanceof AssertionError) {
                        lackingStartTimes++;
                    } else {
                        failed.add(where + "\n    " + e.toString().replaceAll("\\s+", " "));
                    }
                }
            }
        }
        return new Score(passed, failed, unsupported, lackingStartTimes);
    }

    private static Query query(java.util.regex.Matcher eval) {
        return eval.group(3) == null
                ? Query.instant(eval.group(6), millis(requireNonNullElse(eval.group(2), "0")))
                : Query.range(eval.group(6), millis(eval.group(3)), millis(eval.group(4)), millis(eval.group(5)));
    }

    static long millis(String duration) {
        return duration.equals("0")
                ? 0
                : Durations.parse(duration)
                        .orElseThrow(() -> new IllegalArgumentException(duration + " is no duration"));
    }
}
