package io.o2lake.cli.demo;

import java.util.List;

/**
 * Something that a service does, and the calls that it makes for it, one after the other.
 *
 * @param database what it queries, if it is the call of a database; otherwise empty
 * @param millis its own usual time
 */
record Operation(String service, String name, String database, int millis, String message, List<Operation> calls) {
    /** The one that the incident hits. */
    static final Operation RECORD_PAYMENT = query("payments", "INSERT payments", "postgresql", 6);

    private static final Operation LOOK_UP = served(
            "catalog", "GetProducts", 5, "Found the products", query("catalog", "SELECT products", "postgresql", 7));
    private static final Operation READ_CART =
            served("cart", "GetCart", 2, "Loaded the cart", query("cart", "HGETALL", "redis", 1));
    private static final Operation CHARGE = served("payments", "Charge", 45, "Payment authorized", RECORD_PAYMENT);
    private static final Operation PLACE_ORDER = served(
            "checkout",
            "PlaceOrder",
            8,
            "Order placed",
            READ_CART,
            LOOK_UP,
            CHARGE,
            served("shipping", "BookParcel", 20, "Parcel booked"));

    /** What visitors ask for. */
    static final List<Operation> PAGES = List.of(
            served("frontend", "GET /products", 9, "Rendered the product list", LOOK_UP),
            served("frontend", "GET /cart", 6, "Rendered the cart", READ_CART, LOOK_UP),
            served("frontend", "POST /checkout", 7, "Rendered the confirmation", PLACE_ORDER));

    private static Operation served(String service, String name, int millis, String message, Operation... calls) {
        return new Operation(service, name, "", millis, message, List.of(calls));
    }

    private static Operation query(String service, String name, String database, int millis) {
        return new Operation(service, name, database, millis, "", List.of());
    }

    boolean isQuery() {
        return !database.isEmpty();
    }
}
