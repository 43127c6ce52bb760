package io.o2lake.cli.admin;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.o2lake.catalog.Accounts;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.Organizations;
import io.o2lake.catalog.Secrets;
import io.o2lake.catalog.access.AccountChange;
import io.o2lake.catalog.access.AccountKind;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Member;
import io.o2lake.catalog.access.Role;
import io.o2lake.catalog.access.Roster;
import io.o2lake.catalog.access.StreamPatterns;
import io.o2lake.cli.CommandException;
import io.o2lake.cli.LocalServer;
import io.o2lake.cli.server.RootUser;
import io.o2lake.lake.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Manages one kind of account, as the root user. A new secret is all that goes to standard output, so scripts can take it. */
public abstract class AccountCommand extends LakeCommand {
    @Command(name = "user", description = "Manages users, who sign in with a password.")
    public static final class User extends AccountCommand {
        @Option(
                names = "--password-file",
                paramLabel = "FILE",
                description =
                        "Holds the password to add or rotate; - is standard input. Unset, one is generated and shown.")
        private @Nullable Path passwordFile;

        User() {
            super(AccountKind.USER);
        }

        @Override
        Optional<String> givenPassword() throws IOException {
            if (passwordFile == null) {
                return Optional.empty();
            }
            byte[] content =
                    passwordFile.toString().equals("-") ? System.in.readAllBytes() : Files.readAllBytes(passwordFile);
            return Optional.of(new String(content, UTF_8).replaceAll("^\uFEFF|[\r\n]+$", ""));
        }
    }

    @Command(name = "service-account", description = "Manages service accounts, which sign in with a token.")
    public static final class ServiceAccount extends AccountCommand {
        ServiceAccount() {
            super(AccountKind.SERVICE_ACCOUNT);
        }
    }

    @Command(name = "token", description = "Manages ingest tokens, which can only send records.")
    public static final class Token extends AccountCommand {
        Token() {
            super(AccountKind.INGEST_TOKEN);
        }
    }

    private enum Action {
        LIST,
        ADD,
        CHANGE,
        ROTATE,
        REMOVE
    }

    private final AccountKind kind;

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "ACTION",
            description = "${COMPLETION-CANDIDATES}. CHANGE sets the role or streams; ROTATE replaces the secret.")
    private Action action = Action.LIST;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "NAME",
            description = "The account's name.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private @Nullable String name;

    @Option(names = "--org", description = "Its organization.")
    private String org = "default";

    @Option(
            names = "--role",
            description = "admin, editor, viewer or ingest-only. A service account is at first an editor.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private @Nullable String role;

    @Option(
            names = "--streams",
            paramLabel = "PATTERNS",
            description = "Limits it to these, such as 'app_*,audit'; '*' is all.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private @Nullable String streams;

    private AccountCommand(AccountKind kind) {
        this.kind = kind;
    }

    Optional<String> givenPassword() throws IOException {
        return Optional.empty();
    }

    @Override
    final int run(Lake lake) throws IOException {
        try {
            run(lake.catalog(), Organizations.checkName(org), givenPassword());
            return 0;
        } catch (IllegalArgumentException e) {
            throw new CommandException(String.valueOf(e.getMessage()));
        }
    }

    private void run(Catalog catalog, String org, Optional<String> givenPassword) throws IOException {
        boolean setsGrant = role != null || streams != null;
        boolean setsSecret = action == Action.ADD || action == Action.ROTATE;
        checkArgument(
                action == Action.ADD || setsGrant == (action == Action.CHANGE),
                "change needs --role or --streams, which go only with it and with add");
        checkArgument(setsSecret || givenPassword.isEmpty(), "--password-file goes only with add and rotate");
        checkArgument((name == null) == (action == Action.LIST), "Every action but list takes a name");
        Accounts accounts = catalog.accounts();
        if (name == null) {
            printTable(
                    List.of("name", "role", "streams"),
                    accounts.list(catalog.organizations().get(org).name(), kind).stream()
                            .map(member -> List.of(
                                    member.name(),
                                    member.grant().role().toString(),
                                    member.grant().streams().toString()))
                            .toList());
            return;
        }
        if (action == Action.REMOVE) {
            System.out.println("Removed the " + accounts.remove(org, kind, name));
            return;
        }
        Roster roster = new Directory(rootName(), accounts).roster();
        String account = kind.fullName(org, name);
        checkArgument(
                !roster.isRoot(account), "%s is the root user, who is set by the ZO_ROOT_USER variables", account);
        boolean joins = action == Action.ADD && roster.account(account).isPresent();
        Optional<String> generated = kind == AccountKind.USER && setsSecret && !joins && givenPassword.isEmpty()
                ? Optional.of(Secrets.generate())
                : Optional.empty();
        AccountChange wanted = new AccountChange(
                role == null ? null : Role.parse(role),
                streams == null ? null : StreamPatterns.of(List.of(streams)),
                null,
                null,
                givenPassword.or(() -> generated).orElse(null),
                action == Action.ROTATE);
        Accounts.Saved saved = action == Action.ADD
                ? accounts.add(roster.root(), org, kind, name, wanted)
                : accounts.change(roster.root(), org, kind, name, wanted);
        report(saved.member(), saved.token().or(() -> generated));
    }

    private String rootName() throws IOException {
        return LocalServer.running(folder).map(LocalServer::user).orElse(RootUser.email(System.getenv()));
    }

    private static void report(Member member, Optional<String> secret) {
        String state = "The %s is %s, for the streams %s"
                .formatted(member, member.grant().role(), member.grant().streams());
        if (secret.isPresent()) {
            System.err.println(state + ". This secret is shown only once:");
        }
        System.out.println(secret.orElse(state));
    }
}
