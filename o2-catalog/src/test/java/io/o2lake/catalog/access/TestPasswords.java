package io.o2lake.catalog.access;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TestPasswords {
    @Test
    void readsTheHashOfArgon2sReferenceImplementation() {
        String stored = "$argon2id$v=19$m=256,t=2,p=1$c29tZXNhbHQ$nf65EOgLrQMR/uIPnA4rEsF5h7TKyQwu9U1bMCHGi/4";
        assertThat(Passwords.matches("password", stored)).isTrue();
        assertThat(Passwords.matches("Password", stored)).isFalse();
    }

    @Test
    void eachHashHasItsOwnSaltAndTheFullCost() {
        String password = "пароль " + "x".repeat(200);
        String stored = Passwords.hash(password);
        assertThat(stored).startsWith("$argon2id$v=19$m=19456,t=2,p=1$").isNotEqualTo(Passwords.hash(password));
        assertThat(Passwords.matches(password, stored)).isTrue();
        assertThat(Passwords.matches(password + "x", stored)).isFalse();
        assertThat(Passwords.matches("", Passwords.NONE)).isFalse();
        assertThat(Passwords.matches("", "")).isFalse();
    }
}
