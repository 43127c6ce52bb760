package io.o2lake.promql.syntax;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public enum Operator {
    OR("or", 1),
    AND("and", 2),
    UNLESS("unless", 2),
    EQUAL("==", 3),
    NOT_EQUAL("!=", 3),
    LESS("<", 3),
    AT_MOST("<=", 3),
    GREATER(">", 3),
    AT_LEAST(">=", 3),
    KEEP_BELOW("</", 3),
    KEEP_ABOVE(">/", 3),
    ADD("+", 4),
    SUBTRACT("-", 4),
    MULTIPLY("*", 5),
    DIVIDE("/", 5),
    MODULO("%", 5),
    ATAN2("atan2", 5),
    POWER("^", 6);

    private static final Map<String, Operator> BY_SYMBOL = Maps.uniqueIndex(List.of(values()), Operator::toString);

    private final String symbol;
    private final int precedence;

    Operator(String symbol, int precedence) {
        this.symbol = symbol;
        this.precedence = precedence;
    }

    static @Nullable Operator of(String symbol) {
        return BY_SYMBOL.get(symbol);
    }

    int precedence() {
        return precedence;
    }

    public boolean isSetOperator() {
        return precedence <= AND.precedence;
    }

    public boolean isComparison() {
        return precedence == EQUAL.precedence && !isTrim();
    }

    public boolean isTrim() {
        return this == KEEP_BELOW || this == KEEP_ABOVE;
    }

    public boolean isArithmetic() {
        return precedence >= ADD.precedence;
    }

    @Override
    public String toString() {
        return symbol;
    }
}
