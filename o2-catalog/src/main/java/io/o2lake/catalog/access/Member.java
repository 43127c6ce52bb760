package io.o2lake.catalog.access;

/**
 * An account in one of its organizations.
 *
 * @param secretHash of the password or token
 * @param passcodeHash empty unless a user has a passcode for this organization
 */
public record Member(
        String org,
        AccountKind kind,
        String fullName,
        String firstName,
        String lastName,
        Grant grant,
        String secretHash,
        String passcodeHash) {
    /** As it was given. */
    public String name() {
        return fullName.substring(fullName.indexOf('/') + 1);
    }

    @Override
    public String toString() {
        return "%s %s of %s".formatted(kind, name(), org);
    }
}
