package io.o2lake.promql.syntax;

public enum Type {
    SCALAR("scalar"),
    STRING("string"),
    VECTOR("instant vector"),
    MATRIX("range vector");

    private final String description;

    Type(String description) {
        this.description = description;
    }

    @Override
    public String toString() {
        return description;
    }
}
