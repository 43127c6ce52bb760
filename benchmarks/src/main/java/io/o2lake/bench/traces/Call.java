package io.o2lake.bench.traces;

import java.util.List;
import java.util.Locale;

/** A request to something, and the requests that it makes in turn. */
record Call(Target target, String name, String operation, List<Call> inner) {
    enum Target {
        SERVICE,
        DATABASE,
        QUEUE,
        EXTERNAL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final Call PRODUCTS = service("catalog", "GET /products/{id}", database("products", "SELECT items"));
    private static final Call BROWSE =
            service("frontend", "GET /shop/{id}", PRODUCTS, service("recommendations", "GET /similar/{id}", PRODUCTS));
    private static final Call CHECKOUT = service(
            "frontend",
            "POST /checkout/{id}",
            service(
                    "checkout",
                    "POST /orders/{id}",
                    service("cart", "GET /carts/{id}", database("carts", "SELECT lines")),
                    service(
                            "payment",
                            "POST /charges/{id}",
                            new Call(Target.EXTERNAL, "bank.example", "POST /v1/pay/{id}", List.of())),
                    database("orders", "INSERT orders"),
                    new Call(Target.QUEUE, "placed", "send", List.of(service("mail", "process")))));

    /** Traces take these in turn. */
    static final List<Call> FLOWS = List.of(BROWSE, BROWSE, CHECKOUT);

    static final int MEAN_SPANS = 10;

    private static Call service(String name, String operation, Call... inner) {
        return new Call(Target.SERVICE, name, operation, List.of(inner));
    }

    private static Call database(String name, String operation) {
        return new Call(Target.DATABASE, name, operation, List.of());
    }
}
