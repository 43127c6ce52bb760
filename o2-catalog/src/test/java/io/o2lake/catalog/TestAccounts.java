package io.o2lake.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import io.o2lake.catalog.access.AccessException;
import io.o2lake.catalog.access.AccountChange;
import io.o2lake.catalog.access.AccountKind;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Grant;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Right;
import io.o2lake.catalog.access.Role;
import io.o2lake.catalog.access.StreamPatterns;
import io.o2lake.catalog.access.Tokens;
import io.o2lake.testing.Concurrently;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TestAccounts extends OnBothDatabases {
    private static final Principal ROOT = Principal.root("root");
    private static final String ANN = "ann@example.com";
    private static final String PASSWORD = "first password";
    private static final InetSocketAddress CLIENT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);

    private Accounts accounts;
    /** Another node's, which is told nothing. */
    private Authenticator node;

    @BeforeEach
    void start() {
        accounts = catalog.accounts();
        node = new Authenticator(new Directory("Root", accounts), List.of("root's password"));
    }

    private static AccountChange with(Role role, String password) {
        return new AccountChange(role, null, null, null, password, false);
    }

    private static Principal adminOf(String... orgs) {
        return new Principal(
                "admin",
                Principal.Scope.ACCOUNT,
                Maps.toMap(List.of(orgs), _ -> new Grant(Role.ADMIN, StreamPatterns.ALL)));
    }

    private String addWithToken(String org, AccountKind kind, String name) {
        return accounts.add(ROOT, org, kind, name, with(null, null)).token().orElseThrow();
    }

    private Optional<Principal> signIn(String user, String secret) {
        return node.authenticate(user, secret, CLIENT).join();
    }

    private Optional<Principal> signInAfterRefresh(String user, String secret) {
        node.directory().refresh();
        return signIn(user, secret);
    }

    private static void assertRefused(AccessException.Reason reason, Runnable change) {
        assertThatThrownBy(change::run)
                .isInstanceOfSatisfying(
                        AccessException.class, e -> assertThat(e.reason()).isEqualTo(reason));
    }

    @Test
    void aNewSecretWorksAtOnceOnAnyNodeAndAnOldOneUntilItsNextRefresh() {
        accounts.add(ROOT, "acme", AccountKind.USER, "Ann@Example.com", with(Role.VIEWER, PASSWORD));
        assertThat(signIn("ANN@example.com", PASSWORD).orElseThrow().name()).isEqualTo(ANN);
        assertThat(node.authenticate(ANN, PASSWORD, CLIENT)).as("from memory").isDone();

        accounts.change(ROOT, "acme", AccountKind.USER, ANN, with(Role.EDITOR, "second password"));
        assertThat(signInAfterRefresh(ANN, PASSWORD)).isEmpty();
        assertThat(signIn(ANN, "second password").orElseThrow().may(Right.EDIT, "acme"))
                .isTrue();

        String passcode = accounts.newPasscode("acme", ANN);
        assertThat(signIn("", passcode).orElseThrow().scope()).isEqualTo(Principal.Scope.INGEST);
        accounts.remove("acme", AccountKind.USER, ANN);
        assertThat(signInAfterRefresh(ANN, "second password")).isEmpty();
        assertThat(signIn(ANN, passcode)).isEmpty();
        assertThat(node.directory().roster().principal(ANN).mayQuery()).isFalse();
    }

    @Test
    void tokensAreRotatedAndRemovedAndNeverStored() throws IOException {
        for (AccountKind kind : List.of(AccountKind.SERVICE_ACCOUNT, AccountKind.INGEST_TOKEN)) {
            String first = addWithToken("acme", kind, "robot");
            assertThat(signIn("", first).orElseThrow().homeOrganization()).hasValue("acme");
            String second = accounts.change(
                            ROOT, "acme", kind, "robot", new AccountChange(null, null, null, null, null, true))
                    .token()
                    .orElseThrow();
            assertThat(signInAfterRefresh("robot", first)).isEmpty();
            assertThat(signIn("robot", second)).isPresent();
            assertThat(everything()).contains("robot").doesNotContain(second.substring(5));
            assertThat(signIn("robot", accounts.get("acme", kind, "robot").secretHash()))
                    .as("what is stored is no secret")
                    .isEmpty();

            accounts.remove("acme", kind, "robot");
            assertThat(signInAfterRefresh("robot", second)).isEmpty();
        }
    }

    private String everything() throws IOException {
        ByteArrayOutputStream backup = new ByteArrayOutputStream();
        catalog.backup().write(backup);
        return new String(new GZIPInputStream(new ByteArrayInputStream(backup.toByteArray())).readAllBytes(), UTF_8);
    }

    @Test
    void anAdminCannotReachIntoAnotherOrganizationThroughAUser() {
        accounts.add(adminOf("acme"), "acme", AccountKind.USER, ANN, with(Role.ADMIN, PASSWORD));
        Principal stranger = adminOf("globex");
        assertRefused(
                AccessException.Reason.TAKEN,
                () -> accounts.add(stranger, "globex", AccountKind.USER, ANN, with(Role.VIEWER, "stranger's own")));
        assertRefused(
                AccessException.Reason.TAKEN,
                () -> accounts.add(stranger, "globex", AccountKind.USER, ANN, with(Role.VIEWER, null)));
        assertRefused(
                AccessException.Reason.TAKEN,
                () -> accounts.add(stranger, "globex", AccountKind.SERVICE_ACCOUNT, ANN, with(null, null)));
        assertRefused(
                AccessException.Reason.NOT_FOUND,
                () -> accounts.change(stranger, "globex", AccountKind.USER, ANN, with(Role.VIEWER, null)));
        assertRefused(AccessException.Reason.NOT_FOUND, () -> accounts.remove("globex", AccountKind.USER, ANN));

        accounts.add(adminOf("acme", "globex"), "globex", AccountKind.USER, ANN, with(Role.VIEWER, null));
        assertRefused(
                AccessException.Reason.FORBIDDEN,
                () -> accounts.change(stranger, "globex", AccountKind.USER, ANN, with(null, "stranger's own")));
        accounts.change(stranger, "globex", AccountKind.USER, ANN, with(Role.INGEST_ONLY, null));
        Principal ann = signIn(ANN, PASSWORD).orElseThrow();
        assertThat(Maps.transformValues(ann.grants(), Grant::role))
                .isEqualTo(Map.of("acme", Role.ADMIN, "globex", Role.INGEST_ONLY));
        assertThat(ann.homeOrganization()).isEmpty();
        assertThat(signIn("", accounts.newPasscode("globex", ANN)).orElseThrow().grants())
                .containsOnlyKeys("globex");

        accounts.remove("globex", AccountKind.USER, ANN);
        assertThat(signInAfterRefresh(ANN, PASSWORD).orElseThrow().grants()).containsOnlyKeys("acme");
    }

    @Test
    void aRemovedNameStaysWithItsOrganizationButATokensNameIsEachOnesOwn() {
        addWithToken("acme", AccountKind.SERVICE_ACCOUNT, "robot");
        accounts.remove("acme", AccountKind.SERVICE_ACCOUNT, "robot");
        assertRefused(
                AccessException.Reason.TAKEN,
                () -> accounts.add(
                        adminOf("globex"), "globex", AccountKind.SERVICE_ACCOUNT, "robot", with(null, null)));
        assertThat(accounts.add(adminOf("acme"), "acme", AccountKind.SERVICE_ACCOUNT, "robot", with(null, null))
                        .token())
                .isPresent();

        for (String org : List.of("acme", "globex")) {
            assertThat(signIn("", addWithToken(org, AccountKind.INGEST_TOKEN, "robot"))
                            .orElseThrow()
                            .grants())
                    .containsOnlyKeys(org);
        }
    }

    @Test
    void anAccountWithTheRootUsersNameCountsForNothing() {
        assertThat(signIn("root", addWithToken("acme", AccountKind.SERVICE_ACCOUNT, "root")))
                .isEmpty();
        assertThat(signIn("ROOT", "root's password")).hasValue(Principal.root("Root"));
    }

    @Test
    void ofManyWhoTakeANameAtOnceOneGetsIt() throws Exception {
        List<Boolean> added = Concurrently.run(6, index -> {
            try {
                return signIn("", addWithToken("org" + index, AccountKind.SERVICE_ACCOUNT, "robot"))
                        .isPresent();
            } catch (AccessException _) {
                return false;
            }
        });
        assertThat(added).containsOnlyOnce(true);
    }

    @Test
    void anOrganizationHasALimitOfAccounts() {
        lake.database.update(
                TestingCatalog.withNumbers(Accounts.MAX_MEMBERS - 1)
                        + "INSERT INTO accounts (name, kind, secret_hash, last_org) SELECT 'user' || n, 'USER', '', 'default' FROM numbers");
        lake.database.update(
                "INSERT INTO memberships (org, account, role, streams) SELECT 'default', name, 'VIEWER', '*' FROM accounts");
        addWithToken("default", AccountKind.INGEST_TOKEN, "last");
        assertThatThrownBy(() -> addWithToken("default", AccountKind.INGEST_TOKEN, "more"))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContaining("1000 accounts");
    }

    @Test
    void whileTheCatalogIsAwayANodeGoesByWhatItLastRead() {
        String token = addWithToken("acme", AccountKind.INGEST_TOKEN, "shipper");
        node.directory().refresh();
        lake.database.update("ALTER TABLE access_version RENAME TO away");
        assertThatThrownBy(node.directory()::refresh).isInstanceOf(CatalogException.class);
        assertThat(signIn("", token)).isPresent();
        assertThat(signIn("", Tokens.INGEST.generate())).isEmpty();
    }
}
