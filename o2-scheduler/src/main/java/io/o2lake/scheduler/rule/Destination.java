package io.o2lake.scheduler.rule;

import com.google.common.base.CharMatcher;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;

/**
 * Where notices go.
 *
 * @param isDefault whether it hears of rules that name no destination
 */
public record Destination(String name, boolean isDefault, Optional<String> template, Channel channel) {
    public static final List<String> KEYS =
            List.of("name", "type", "url", "method", "headers", "template", "emails", "default");

    public sealed interface Channel {}

    public record Webhook(HttpUrl url, String method, Map<String, String> headers) implements Channel {}

    public record Alertmanager(HttpUrl url, Map<String, String> headers) implements Channel {}

    public record Email(List<InternetAddress> recipients) implements Channel {}

    public static Destination read(Field destination) {
        String type = destination.get("type").choice("http", "email", "alertmanager");
        return new Destination(
                destination.get("name").name(),
                destination.get("default").flag(type.equals("alertmanager")),
                Optional.of(destination.get("template").textOr("")).filter(name -> !name.isEmpty()),
                switch (type) {
                    case "http" ->
                        new Webhook(
                                url(destination),
                                destination
                                        .get("method")
                                        .choice("post", "put", "get")
                                        .toUpperCase(Locale.ROOT),
                                headers(destination));
                    case "email" -> email(destination.get("emails"));
                    default -> new Alertmanager(url(destination), headers(destination));
                });
    }

    public static Destination stored(String definition) {
        return read(Field.of(Definitions.parse(definition)));
    }

    /** No message repeats it, as it often holds a secret. */
    private static HttpUrl url(Field destination) {
        Field field = destination.get("url");
        HttpUrl url = HttpUrl.parse(field.text().strip());
        if (url == null) {
            throw field.mistake("must be an http or https URL");
        }
        field.require(
                Addresses.mayBeReached(url.host()), "is a link-local or metadata address, to which nothing is sent");
        return url;
    }

    private static Map<String, String> headers(Field destination) {
        Map<String, String> headers = destination.get("headers").entries(Field::text);
        headers.forEach((name, value) -> destination
                .get("headers")
                .get(name)
                .require(
                        name.matches("[\\w!#$%&'*+.^`|~-]+")
                                && CharMatcher.inRange(' ', '~').matchesAllOf(value),
                        "must be a header in printable ASCII"));
        return headers;
    }

    private static Email email(Field emails) {
        emails.require(!emails.names().isEmpty(), "needs at least one address");
        try {
            InternetAddress[] recipients = InternetAddress.parse(String.join(",", emails.names()), true);
            for (InternetAddress recipient : recipients) {
                recipient.validate();
            }
            return new Email(List.of(recipients));
        } catch (AddressException e) {
            throw emails.mistake("has a wrong address, %s: %s".formatted(e.getRef(), e.getMessage()));
        }
    }
}
