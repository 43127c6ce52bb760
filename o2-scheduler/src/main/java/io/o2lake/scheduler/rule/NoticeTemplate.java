package io.o2lake.scheduler.rule;

import java.util.List;

/**
 * The text of a notice, with placeholders such as <code>{alert_name}</code>.
 *
 * @param title an email's subject
 */
public record NoticeTemplate(String name, String title, String body) {
    public static final List<String> KEYS = List.of("name", "type", "title", "body");

    public static NoticeTemplate read(Field template) {
        return new NoticeTemplate(
                template.get("name").name(),
                template.get("title").textOr(""),
                template.get("body").text());
    }

    public static NoticeTemplate stored(String definition) {
        return read(Field.of(Definitions.parse(definition)));
    }
}
