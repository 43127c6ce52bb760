package io.o2lake.format.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds text that every match of a regular expression holds. It gives up on any syntax that it is not sure of. */
public final class RegexLiterals {
    // Outside these, dialects differ, or a construct changes how the rest is read.
    private static final Pattern ATOM = Pattern.compile("""
            (?<plain>[^\\\\\\[\\](){}|.^$*+?])
            |\\\\(?<escaped>[\\p{Punct}&&[^<>`']])
            |(?<open>\\((?!\\?)|\\(\\?:)
            |(?<close>\\))
            |(?<optional>[*?]|\\{\\d+(?:,\\d*)?})
            |(?<choice>\\|)
            |\\(\\?[is]+\\)|[.^$+]|\\\\[dDsSwWbBAzntr]|\\[\\^?+(?:[^\\\\\\[\\]]|\\\\[\\p{Punct}dDsSwWntr])++]
            """.replace("\n", ""));

    private RegexLiterals() {}

    public static List<String> of(String regex) {
        List<String> literals = new ArrayList<>();
        StringBuilder run = new StringBuilder();
        Matcher atom = ATOM.matcher(regex);
        int depth = 0;
        for (int position = 0; position < regex.length(); position = atom.end()) {
            if (!atom.region(position, regex.length()).lookingAt() || (depth == 0 && atom.group("choice") != null)) {
                return List.of();
            }
            String character = atom.group(atom.group("plain") != null ? "plain" : "escaped");
            if (character != null && depth == 0) {
                run.append(character);
                continue;
            }
            // A repeat may be repeated, as in a+?, so its operand always goes.
            if (!run.isEmpty()
                    && (atom.group("optional") != null
                            || atom.group().equals("+")
                            || atom.group().startsWith("(?"))) {
                run.setLength(run.offsetByCodePoints(run.length(), -1));
            }
            literals.add(run.toString());
            run.setLength(0);
            depth += atom.group("open") != null ? 1 : atom.group("close") != null ? -1 : 0;
        }
        literals.add(run.toString());
        return literals.stream().filter(literal -> !literal.isEmpty()).toList();
    }
}
