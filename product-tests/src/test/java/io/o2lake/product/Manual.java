package io.o2lake.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The examples in the manual, for tests to run as they are written. */
final class Manual {
    private static final Pattern BLOCK = Pattern.compile("(?s)```(\\w*)\n(.*?)```");

    private Manual() {}

    /** The code in one language, from a heading down to the next. */
    static List<String> blocks(Path page, String heading, String language) throws IOException {
        Matcher section = Pattern.compile("(?sm)^##? %s$(.*?)(^## |\\z)".formatted(Pattern.quote(heading)))
                .matcher(Files.readString(page));
        assertThat(section.find()).as("%s has the heading %s", page, heading).isTrue();
        List<String> blocks = BLOCK.matcher(section.group(1))
                .results()
                .filter(block -> block.group(1).equals(language))
                .map(block -> block.group(2))
                .toList();
        assertThat(blocks).as("%s under %s", language, heading).isNotEmpty();
        return blocks;
    }
}
