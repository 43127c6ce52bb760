package io.o2lake.catalog.access;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.stream.Collectors.groupingBy;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Every account and quota at one moment. */
public final class Roster {
    /** What the catalog holds of them. Each change gives a new version. */
    public record Stored(long version, List<Member> members, List<Organization> organizations) {}

    /** No account's or organization's name has it. */
    private static final char CONFINED = '#';

    private final long version;
    private final Principal root;
    private final Map<String, Principal> principals = new HashMap<>();
    private final Map<String, Member> accounts = new HashMap<>();
    private final Map<String, Principal> tokens = new HashMap<>();
    private final Map<String, Long> quotas = new HashMap<>();

    Roster(String rootName, Stored stored) {
        this.version = stored.version();
        this.root = Principal.root(rootName);
        stored.members().stream()
                // SQL knows its users by name alone, so an account with the root user's name would have their rights.
                .filter(member -> !isRoot(member.fullName()))
                .collect(groupingBy(Member::fullName))
                .values()
                .forEach(this::add);
        stored.organizations().forEach(org -> quotas.put(org.name(), org.ingestBytesPerSecond()));
    }

    private void add(List<Member> memberships) {
        Member account = memberships.getFirst();
        String name = account.fullName();
        Principal principal = new Principal(
                name,
                account.kind() == AccountKind.INGEST_TOKEN ? Principal.Scope.INGEST : Principal.Scope.ACCOUNT,
                memberships.stream().collect(toImmutableMap(Member::org, Member::grant)));
        principals.put(name, principal);
        accounts.put(name, account);
        if (account.kind() != AccountKind.USER) {
            tokens.put(account.secretHash(), principal);
        }
        for (Member member : memberships) {
            if (!member.passcodeHash().isEmpty()) {
                tokens.put(
                        member.passcodeHash(),
                        new Principal(name, Principal.Scope.INGEST, Map.of(member.org(), member.grant())));
            }
        }
    }

    long version() {
        return version;
    }

    public Principal root() {
        return root;
    }

    public boolean isRoot(String name) {
        return name.equalsIgnoreCase(root.name());
    }

    /** Of someone who is known to have signed in under the name. If their account is gone, they may do nothing. */
    public Principal principal(String name) {
        if (isRoot(name)) {
            return root;
        }
        int mark = name.lastIndexOf(CONFINED);
        if (mark >= 0) {
            return confined(name.substring(0, mark), name.substring(mark + 1));
        }
        Principal principal = principals.get(name.toLowerCase(Locale.ROOT));
        return principal != null ? principal : new Principal(name, Principal.Scope.ACCOUNT, Map.of());
    }

    /** With no rights outside one organization, and a name of its own that says so. */
    public Principal confined(String name, String org) {
        Principal whole = isRoot(name) ? root : principals.get(name.toLowerCase(Locale.ROOT));
        Grant grant = whole == null
                ? null
                : whole.isRoot()
                        ? new Grant(Role.ADMIN, StreamPatterns.ALL)
                        : whole.grants().get(org);
        return new Principal(
                name + CONFINED + org, Principal.Scope.ACCOUNT, grant == null ? Map.of() : Map.of(org, grant));
    }

    public Optional<Member> account(String name) {
        return Optional.ofNullable(accounts.get(name));
    }

    /** Whether an account has lost a right or its secret since an earlier roster. */
    public boolean hasRevoked(String name, Roster earlier) {
        Principal was = earlier.principal(name);
        Map<String, Grant> kept = principal(name).grants();
        boolean sameSecret = earlier.account(was.name())
                .map(Member::secretHash)
                .equals(account(was.name()).map(Member::secretHash));
        return was.grants().entrySet().stream().anyMatch(grant -> {
            Grant now = kept.get(grant.getKey());
            return now == null || !sameSecret || !now.includes(grant.getValue());
        });
    }

    public Optional<Principal> ofToken(String tokenHash) {
        return Optional.ofNullable(tokens.get(tokenHash));
    }

    /** 0 is no quota. */
    public long ingestBytesPerSecond(String org) {
        return quotas.getOrDefault(org, 0L);
    }
}
