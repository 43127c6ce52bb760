package io.o2lake.cli.server;

import io.o2lake.catalog.Secrets;
import io.o2lake.cli.CommandException;
import io.o2lake.cli.Settings;
import io.o2lake.host.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** @param passwordSource tells the operator where to find the password */
public record RootUser(String email, String password, String passwordSource) {
    private static final String EMAIL = "ZO_ROOT_USER_EMAIL";
    private static final String PASSWORD = "ZO_ROOT_USER_PASSWORD";

    public static String email(Map<String, String> environment) throws IOException {
        return Settings.variable(environment, EMAIL).orElse("root@example.com");
    }

    static RootUser load(Map<String, String> environment, Path passwordFile) throws IOException {
        String email = email(environment);
        if (email.contains(":")) {
            throw new CommandException(EMAIL + " cannot hold a colon, which ends the name in Basic authentication");
        }
        Optional<String> given = Settings.variable(environment, PASSWORD);
        if (given.isPresent()) {
            return new RootUser(email, given.get(), "the password in " + PASSWORD);
        }
        if (!Files.exists(passwordFile) || Settings.readSecret(passwordFile).isEmpty()) {
            PrivateFiles.write(passwordFile, Secrets.generate() + "\n");
        }
        return new RootUser(email, Settings.readSecret(passwordFile), "the password in " + passwordFile);
    }

    @Override
    public String toString() {
        return email;
    }
}
