package io.o2lake.scheduler.deliver;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.ConfigSecuritySensitive;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

public class SmtpConfig {
    public enum Security {
        STARTTLS,
        TLS,
        NONE
    }

    private @Nullable String host;
    private int port = 587;
    private Security security = Security.STARTTLS;
    private @Nullable String user;
    private @Nullable String password;
    private @Nullable String from;

    public Optional<String> getHost() {
        return Optional.ofNullable(host);
    }

    @Config("smtp.host")
    @ConfigDescription("The mail server through which schedulers send email")
    public SmtpConfig setHost(@Nullable String host) {
        this.host = host;
        return this;
    }

    @Min(1)
    @Max(65535)
    public int getPort() {
        return port;
    }

    @Config("smtp.port")
    @ConfigDescription("Its port")
    public SmtpConfig setPort(int port) {
        this.port = port;
        return this;
    }

    @NotNull
    public Security getSecurity() {
        return security;
    }

    @Config("smtp.security")
    @ConfigDescription("STARTTLS, which the server must then offer; TLS from the first byte; or NONE")
    public SmtpConfig setSecurity(Security security) {
        this.security = security;
        return this;
    }

    public Optional<String> getUser() {
        return Optional.ofNullable(user);
    }

    @Config("smtp.user")
    @ConfigDescription("The user to sign in to it as; unset, it is used without signing in")
    public SmtpConfig setUser(@Nullable String user) {
        this.user = user;
        return this;
    }

    public Optional<String> getPassword() {
        return Optional.ofNullable(password);
    }

    @Config("smtp.password")
    @ConfigDescription("That user's password")
    @ConfigSecuritySensitive
    public SmtpConfig setPassword(@Nullable String password) {
        this.password = password;
        return this;
    }

    public Optional<String> getFrom() {
        return Optional.ofNullable(from);
    }

    @Config("smtp.from")
    @ConfigDescription("The sender's address")
    public SmtpConfig setFrom(@Nullable String from) {
        this.from = from;
        return this;
    }

    @AssertTrue(message = "smtp.host needs smtp.from, the sender's address")
    public boolean isSenderKnown() {
        return host == null || (from != null && from.contains("@"));
    }
}
