package io.o2lake.bench.data;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** The parts that messages are made of. {@code messages.txt} lists their names. */
final class Slots {
    interface Slot {
        void append(StringBuilder text, Draw draw);
    }

    /** What one record's slots are filled from. */
    record Draw(RandomGenerator random, int status, int durationMillis) {}

    private static final List<String> COLLECTIONS =
            List.of("/api/v1/products/", "/api/v1/carts/", "/api/v2/orders/", "/api/v1/reviews/", "/api/v1/stock/");
    private static final List<String> PAGES = List.of(
            "/",
            "/api/v1/session",
            "/api/v1/categories",
            "/api/v1/recommendations?limit=20",
            "/api/v2/checkout/summary",
            "/static/js/main.bundle.js");
    private static final List<String> AGENTS = List.of(
            "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/131.0.0.0 Safari/537.36",
            "Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148",
            "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0",
            "ShopApp/8.4.1 (Android 15)",
            "okhttp/4.12.0");

    private Slots() {}

    static Slot literal(String value) {
        return (text, _) -> text.append(value);
    }

    static Slot named(String name) {
        return switch (name) {
            case "status" -> (text, draw) -> text.append(draw.status());
            case "duration" -> (text, draw) -> text.append(draw.durationMillis());
            case "uuid" -> (text, draw) -> text.append(uuid(draw.random()));
            case "user" -> (text, draw) -> text.append('u').append(100_000 + popular(draw.random(), 200_000));
            case "ip" -> (text, draw) -> appendAddress(text.append("10.42"), popular(draw.random(), 300), 2);
            case "client" -> (text, draw) -> appendAddress(text.append("100"), popular(draw.random(), 50_000), 3);
            case "path" -> (text, draw) -> appendPath(text, draw.random());
            case "agent" -> oneOf(AGENTS);
            case "service" -> oneOf(Cluster.SERVICES.stream().map(Service::name).toList());
            default -> withArguments(name);
        };
    }

    static Slot digits(int count) {
        return (text, draw) -> {
            for (int i = 0; i < count; i++) {
                text.append(draw.random().nextInt(10));
            }
        };
    }

    static UUID uuid(RandomGenerator random) {
        long version4 = (random.nextLong() & ~0xF000L) | 0x4000L;
        return new UUID(version4, (random.nextLong() >>> 2) | Long.MIN_VALUE);
    }

    static String hex(RandomGenerator random, int digits) {
        StringBuilder text = new StringBuilder(digits);
        for (int left = digits; left > 0; left -= 16) {
            text.append(HexFormat.of().toHexDigits(random.nextLong(), Math.min(left, 16)));
        }
        return text.toString();
    }

    private static Slot withArguments(String name) {
        if (name.contains("|")) {
            return oneOf(Splitter.on('|').splitToList(name));
        }
        if (name.startsWith("hex")) {
            int digits = Integer.parseInt(name.substring("hex".length()));
            return (text, draw) -> text.append(hex(draw.random(), digits));
        }
        List<String> bounds = Splitter.on("..").splitToList(name);
        checkArgument(bounds.size() == 2, "unknown slot: {%s}", name);
        int lowest = Integer.parseInt(bounds.getFirst());
        int highest = Integer.parseInt(bounds.getLast());
        return (text, draw) -> text.append(draw.random().nextInt(lowest, highest + 1));
    }

    private static Slot oneOf(List<String> choices) {
        return (text, draw) -> text.append(choices.get(draw.random().nextInt(choices.size())));
    }

    private static void appendPath(StringBuilder text, RandomGenerator random) {
        if (random.nextBoolean()) {
            text.append(PAGES.get(popular(random, PAGES.size())));
        } else {
            text.append(COLLECTIONS.get(popular(random, COLLECTIONS.size()))).append(1 + popular(random, 20_000));
        }
    }

    private static void appendAddress(StringBuilder text, int host, int octets) {
        long scattered = (host + 1) * 0x9E3779B97F4A7C15L;
        for (int octet = 1; octet <= octets; octet++) {
            text.append('.').append((scattered >>> (64 - 8 * octet)) & 0xFF);
        }
    }

    /** A number below {@code bound}, with the low ones far more likely, as with real users and products. */
    private static int popular(RandomGenerator random, int bound) {
        double uniform = random.nextDouble();
        return (int) (uniform * uniform * uniform * bound);
    }
}
