package io.o2lake.catalog;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.o2lake.catalog.access.AccessException;
import io.o2lake.catalog.access.AccountChange;
import io.o2lake.catalog.access.AccountKind;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Grant;
import io.o2lake.catalog.access.Member;
import io.o2lake.catalog.access.Passwords;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Right;
import io.o2lake.catalog.access.Role;
import io.o2lake.catalog.access.Roster;
import io.o2lake.catalog.access.StreamPatterns;
import io.o2lake.catalog.access.Tokens;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Users, service accounts and ingest tokens, and their roles. Names are shared by all organizations, so the changes that
 * could reach into another one take the {@code actor} who asks for them. Bad input is an
 * {@link IllegalArgumentException}, and another refusal an {@link AccessException}.
 */
public final class Accounts implements Directory.Source {
    public static final int MAX_MEMBERS = 1000;

    private static final String MEMBERS = "SELECT * FROM memberships m JOIN accounts a ON a.name = m.account ";

    /** @param token is given out this once */
    public record Saved(Member member, Optional<String> token) {
        @Override
        public String toString() {
            return member.toString();
        }
    }

    private final Database database;

    Accounts(Database database) {
        this.database = database;
    }

    @Override
    public Optional<Roster.Stored> loadUnless(long version) {
        // Read first, so that a change that comes between is loaded again.
        long current = database.number("SELECT version FROM access_version");
        return current == version
                ? Optional.empty()
                : Optional.of(new Roster.Stored(
                        current, database.list(Accounts::read, MEMBERS), new Organizations(database).list()));
    }

    public List<Member> list(String org, AccountKind kind) {
        return database.list(
                Accounts::read, MEMBERS + "WHERE m.org = ? AND a.kind = ? ORDER BY a.name", org, kind.name());
    }

    /** Makes an account or, given no password, lets a user of other organizations into this one. */
    public Saved add(Principal actor, String org, AccountKind kind, String name, AccountChange wanted) {
        String account = kind.fullName(Organizations.checkName(org), name);
        checkArgument(
                kind != AccountKind.USER || wanted.role() != null,
                "A user needs a role: one of %s",
                List.of(Role.values()));
        Grant grant = grant(
                kind,
                wanted,
                new Grant(kind == AccountKind.INGEST_TOKEN ? Role.INGEST_ONLY : Role.EDITOR, StreamPatterns.ALL));
        Optional<String> token = newToken(kind);
        Optional<String> secretHash = secretHash(kind, wanted, token);
        return database.inTransaction(handle -> {
            nextVersion(handle);
            Streams.lockOrganization(handle, org);
            if (handle.select("SELECT count(*) FROM memberships WHERE org = ?", org)
                            .mapTo(int.class)
                            .one()
                    >= MAX_MEMBERS) {
                throw new LimitExceededException(
                        "Organization %s has reached the limit of %s accounts and tokens".formatted(org, MAX_MEMBERS));
            }
            List<Member> memberships = memberships(handle, account);
            if (memberships.isEmpty()) {
                create(
                        handle,
                        actor,
                        org,
                        kind,
                        account,
                        secretHash.orElseThrow(() -> new IllegalArgumentException("A new user needs a password")));
                setDetails(handle, account, wanted, Optional.empty());
            } else if (secretHash.isPresent()
                    || memberships.stream()
                            .anyMatch(member ->
                                    member.kind() != kind || member.org().equals(org))
                    || !administersAll(actor, memberships)) {
                throw taken(kind, account);
            }
            handle.execute(
                    "INSERT INTO memberships (org, account, role, streams) VALUES (?, ?, ?, ?)",
                    org,
                    account,
                    grant.role().name(),
                    grant.streams().toString());
            return new Saved(find(handle, org, kind, account), token);
        });
    }

    // A removed account's name stays with its last organization, because Trino shows past queries to whoever has it.
    private static void create(
            Handle handle, Principal actor, String org, AccountKind kind, String account, String secretHash) {
        if (handle.select("SELECT last_org FROM accounts WHERE name = ?", account)
                .mapTo(String.class)
                .findOne()
                .filter(last -> !actor.may(Right.ADMINISTER, last))
                .isPresent()) {
            throw taken(kind, account);
        }
        handle.execute("DELETE FROM accounts WHERE name = ?", account);
        handle.execute(
                "INSERT INTO accounts (name, kind, secret_hash, last_org) VALUES (?, ?, ?, ?)",
                account,
                kind.name(),
                secretHash,
                org);
    }

    private static AccessException taken(AccountKind kind, String account) {
        return new AccessException(
                AccessException.Reason.TAKEN,
                "The name %s is taken".formatted(account)
                        + (kind == AccountKind.USER
                                ? ". A user of other organizations is added without a password, by root or an admin of them all"
                                : ""));
    }

    /** Users may change their own password and names. All else takes an admin. */
    public Saved change(Principal actor, String org, AccountKind kind, String name, AccountChange wanted) {
        String account = kind.fullName(org, name);
        boolean isOwn = kind == AccountKind.USER
                && actor.may(Right.MEMBER, org)
                && actor.name().equals(account);
        if (!isOwn && !actor.may(Right.ADMINISTER, org)) {
            throw forbidden("Only an admin may change the %s %s".formatted(kind, account));
        }
        Optional<String> token = wanted.rotateToken() ? newToken(kind) : Optional.empty();
        Optional<String> secretHash = secretHash(kind, wanted, token);
        return database.inTransaction(handle -> {
            nextVersion(handle);
            Member member = find(handle, org, kind, account);
            Grant grant = grant(kind, wanted, member.grant());
            if (!grant.equals(member.grant()) && !actor.may(Right.ADMINISTER, org)) {
                throw forbidden("Only an admin may change a role or its streams");
            }
            boolean changesAccount = secretHash.isPresent()
                    || !member.firstName().equals(requireNonNullElse(wanted.firstName(), member.firstName()))
                    || !member.lastName().equals(requireNonNullElse(wanted.lastName(), member.lastName()));
            if (changesAccount && !isOwn && !administersAll(actor, memberships(handle, account))) {
                throw forbidden(
                        "%s is in other organizations too: only they, root or an admin of them all may change their password and names"
                                .formatted(account));
            }
            setDetails(handle, account, wanted, secretHash);
            handle.execute(
                    "UPDATE memberships SET role = ?, streams = ? WHERE org = ? AND account = ?",
                    grant.role().name(),
                    grant.streams().toString(),
                    org,
                    account);
            return new Saved(find(handle, org, kind, account), token);
        });
    }

    private static void setDetails(Handle handle, String account, AccountChange wanted, Optional<String> secretHash) {
        handle.createUpdate("""
                UPDATE accounts SET first_name = coalesce(?, first_name), last_name = coalesce(?, last_name),
                    secret_hash = coalesce(?, secret_hash)
                WHERE name = ?
                """)
                .bind(0, wanted.firstName())
                .bind(1, wanted.lastName())
                .bind(2, secretHash.orElse(null))
                .bind(3, account)
                .execute();
    }

    /** Takes an account out of the organization. With its last one, its password or token is gone too. */
    public Member remove(String org, AccountKind kind, String name) {
        String account = kind.fullName(org, name);
        return database.inTransaction(handle -> {
            nextVersion(handle);
            Member member = find(handle, org, kind, account);
            handle.execute("DELETE FROM memberships WHERE org = ? AND account = ?", org, account);
            if (kind == AccountKind.INGEST_TOKEN) {
                handle.execute("DELETE FROM accounts WHERE name = ?", account);
            } else if (memberships(handle, account).isEmpty()) {
                handle.execute(
                        "UPDATE accounts SET secret_hash = '', first_name = '', last_name = '', last_org = ? WHERE name = ?",
                        org,
                        account);
            }
            return member;
        });
    }

    public Member get(String org, AccountKind kind, String name) {
        return database.call(handle -> find(handle, org, kind, kind.fullName(org, name)));
    }

    /** Replaces a user's passcode, which sends records where the user may, and does nothing else. */
    public String newPasscode(String org, String user) {
        String passcode = Tokens.PASSCODE.generate();
        database.inTransaction(handle -> {
            nextVersion(handle);
            return handle.execute(
                    "UPDATE memberships SET passcode_hash = ? WHERE org = ? AND account = ?",
                    Tokens.hash(passcode),
                    org,
                    find(handle, org, AccountKind.USER, user).fullName());
        });
        return passcode;
    }

    /** Tells the nodes of a change. Its lock also makes changes take turns, so it comes first in a transaction. */
    static void nextVersion(Handle handle) {
        handle.execute("UPDATE access_version SET version = version + 1");
    }

    private static Grant grant(AccountKind kind, AccountChange wanted, Grant before) {
        Grant grant = wanted.applyTo(before);
        checkArgument(
                kind != AccountKind.INGEST_TOKEN || grant.role() == Role.INGEST_ONLY,
                "An ingest token can have no other role");
        return grant;
    }

    private static Optional<String> newToken(AccountKind kind) {
        return switch (kind) {
            case USER -> Optional.empty();
            case SERVICE_ACCOUNT -> Optional.of(Tokens.SERVICE_ACCOUNT.generate());
            case INGEST_TOKEN -> Optional.of(Tokens.INGEST.generate());
        };
    }

    private static Optional<String> secretHash(AccountKind kind, AccountChange wanted, Optional<String> token) {
        checkArgument(kind == AccountKind.USER || wanted.password() == null, "Only a user has a password");
        return token.map(Tokens::hash)
                .or(() -> Optional.ofNullable(wanted.password()).map(Passwords::hash));
    }

    private static boolean administersAll(Principal actor, List<Member> memberships) {
        return memberships.stream().allMatch(member -> actor.may(Right.ADMINISTER, member.org()));
    }

    private static AccessException forbidden(String message) {
        return new AccessException(AccessException.Reason.FORBIDDEN, message);
    }

    private static List<Member> memberships(Handle handle, String account) {
        return handle.select(MEMBERS + "WHERE a.name = ?", account)
                .map((row, _) -> read(row))
                .list();
    }

    private static Member find(Handle handle, String org, AccountKind kind, String account) {
        return memberships(handle, account).stream()
                .filter(member -> member.org().equals(org) && member.kind() == kind)
                .findFirst()
                .orElseThrow(() -> new AccessException(
                        AccessException.Reason.NOT_FOUND, "The organization %s has no such %s".formatted(org, kind)));
    }

    private static Member read(ResultSet row) throws SQLException {
        return new Member(
                row.getString("org"),
                AccountKind.valueOf(row.getString("kind")),
                row.getString("name"),
                row.getString("first_name"),
                row.getString("last_name"),
                new Grant(Role.valueOf(row.getString("role")), StreamPatterns.of(List.of(row.getString("streams")))),
                row.getString("secret_hash"),
                row.getString("passcode_hash"));
    }
}
