package io.o2lake.scheduler;

import io.airlift.configuration.testing.ConfigAssertions;
import io.airlift.units.Duration;
import io.o2lake.scheduler.deliver.SmtpConfig;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TestSchedulerConfig {
    @Test
    void defaults() {
        ConfigAssertions.assertRecordedDefaults(ConfigAssertions.recordDefaults(SchedulerConfig.class)
                .setRulesFolder(null)
                .setThreads(16)
                .setCatchUp(Duration.valueOf("15m"))
                .setQueryTimeout(Duration.valueOf("5m"))
                .setRetryTime(Duration.valueOf("1d"))
                .setExternalUrl(""));
        ConfigAssertions.assertRecordedDefaults(ConfigAssertions.recordDefaults(SmtpConfig.class)
                .setHost(null)
                .setPort(587)
                .setSecurity(SmtpConfig.Security.STARTTLS)
                .setUser(null)
                .setPassword(null)
                .setFrom(null));
    }

    @Test
    void names() {
        ConfigAssertions.assertFullMapping(
                Map.of(
                        "scheduler.rules-dir",
                        "rules",
                        "scheduler.threads",
                        "3",
                        "scheduler.catch-up",
                        "1h",
                        "scheduler.query-timeout",
                        "2s",
                        "scheduler.retry-time",
                        "3m",
                        "scheduler.external-url",
                        "https://o2.example.com"),
                new SchedulerConfig()
                        .setRulesFolder(Path.of("rules"))
                        .setThreads(3)
                        .setCatchUp(Duration.valueOf("1h"))
                        .setQueryTimeout(Duration.valueOf("2s"))
                        .setRetryTime(Duration.valueOf("3m"))
                        .setExternalUrl("https://o2.example.com"));
        ConfigAssertions.assertFullMapping(
                Map.of(
                        "smtp.host",
                        "mail.example.com",
                        "smtp.port",
                        "465",
                        "smtp.security",
                        "tls",
                        "smtp.user",
                        "o2",
                        "smtp.password",
                        "secret",
                        "smtp.from",
                        "o2@example.com"),
                new SmtpConfig()
                        .setHost("mail.example.com")
                        .setPort(465)
                        .setSecurity(SmtpConfig.Security.TLS)
                        .setUser("o2")
                        .setPassword("secret")
                        .setFrom("o2@example.com"));
    }
}
