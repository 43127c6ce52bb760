package io.o2lake.gateway.access;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.linecorp.armeria.common.HttpMethod;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.server.ServiceRequestContext;
import io.airlift.log.Logger;
import io.o2lake.catalog.Accounts;
import io.o2lake.catalog.Catalog;
import io.o2lake.catalog.access.AccountChange;
import io.o2lake.catalog.access.AccountKind;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Member;
import io.o2lake.catalog.access.Passwords;
import io.o2lake.catalog.access.Right;
import io.o2lake.catalog.access.Role;
import io.o2lake.catalog.access.StreamPatterns;
import io.o2lake.gateway.Calls;
import io.o2lake.http.ApiException;
import io.o2lake.http.Caller;
import io.o2lake.http.Replies;
import io.o2lake.http.Routes;
import java.util.List;
import java.util.Optional;

/** One collection of accounts. A change holds on this node by the time it is answered. */
public final class AccountRoutes {
    private static final Logger log = Logger.get(AccountRoutes.class);

    // OpenObserve's clients send these.
    private static final List<String> IGNORED = List.of("organization", "is_external", "change_password");

    private final Accounts accounts;
    private final Directory directory;
    private final AccountKind kind;
    private final String nameField;
    private final List<String> fields;

    private AccountRoutes(Accounts accounts, Directory directory, AccountKind kind) {
        this.accounts = accounts;
        this.directory = directory;
        this.kind = kind;
        this.fields = switch (kind) {
            case USER ->
                List.of(
                        "email",
                        "role",
                        "streams",
                        "first_name",
                        "last_name",
                        "password",
                        "new_password",
                        "old_password");
            case SERVICE_ACCOUNT -> List.of("email", "role", "streams", "first_name", "last_name");
            case INGEST_TOKEN -> List.of("name", "streams");
        };
        this.nameField = fields.getFirst();
    }

    public static void register(Routes routes, Catalog catalog, Directory directory) {
        for (AccountKind kind : AccountKind.values()) {
            AccountRoutes handlers = new AccountRoutes(catalog.accounts(), directory, kind);
            String collection = switch (kind) {
                case USER -> "/api/{org}/users";
                case SERVICE_ACCOUNT -> "/api/{org}/service_accounts";
                case INGEST_TOKEN -> "/api/{org}/ingestion-tokens";
            };
            Calls.add(routes, HttpMethod.GET, collection, Right.ADMINISTER, (context, _) -> handlers.list(context));
            Calls.add(routes, HttpMethod.POST, collection, Right.ADMINISTER, handlers::add);
            Calls.add(
                    routes,
                    HttpMethod.PUT,
                    collection + "/{name}",
                    kind == AccountKind.USER ? Right.MEMBER : Right.ADMINISTER,
                    handlers::change);
            Calls.add(
                    routes,
                    HttpMethod.DELETE,
                    collection + "/{name}",
                    Right.ADMINISTER,
                    (context, _) -> handlers.remove(context));
        }
        AccountRoutes users = new AccountRoutes(catalog.accounts(), directory, AccountKind.USER);
        Calls.add(
                routes,
                HttpMethod.GET,
                "/api/{org}/passcode",
                Right.MEMBER,
                (context, _) -> users.describePasscode(context));
        Calls.add(
                routes,
                HttpMethod.PUT,
                "/api/{org}/passcode",
                Right.MEMBER,
                (context, _) -> users.newPasscode(context));
    }

    private HttpResponse list(ServiceRequestContext context) {
        ObjectNode reply = JsonNodeFactory.instance.objectNode();
        ArrayNode data = reply.putArray("data");
        accounts.list(Caller.of(context).organization(), kind).forEach(member -> describe(member, data.addObject()));
        return Replies.json(HttpStatus.OK, reply);
    }

    private ObjectNode describe(Member member, ObjectNode json) {
        json.put(nameField, member.name()).put("role", member.grant().role().toString());
        member.grant().streams().list().forEach(json.putArray("streams")::add);
        return kind == AccountKind.INGEST_TOKEN
                ? json
                : json.put("first_name", member.firstName()).put("last_name", member.lastName());
    }

    private HttpResponse add(ServiceRequestContext context, byte[] body) {
        Caller caller = Caller.of(context);
        Fields request = Fields.read(body, fields, IGNORED);
        String name = request.required(nameField);
        if (directory.roster().isRoot(kind.fullName(caller.organization(), name))) {
            throw new ApiException(HttpStatus.CONFLICT, "That name is taken");
        }
        return saved(
                caller,
                "added",
                accounts.add(caller.principal(), caller.organization(), kind, name, wanted(request, false)));
    }

    private HttpResponse change(ServiceRequestContext context, byte[] body) {
        Caller caller = Caller.of(context);
        Fields request = Fields.read(body, fields, IGNORED);
        String name = requireNonNull(context.pathParam("name"));
        checkArgument(request.text(nameField).orElse(name).equalsIgnoreCase(name), "%s cannot be changed", nameField);
        // Only of the caller's own, or this would let an admin try passwords.
        Optional<Member> own = directory
                .roster()
                .account(caller.principal().name())
                .filter(account -> account.name().equalsIgnoreCase(name));
        Optional<String> old = request.text("old_password");
        checkArgument(
                own.isEmpty()
                        || old.isEmpty()
                        || Passwords.matches(old.get(), own.get().secretHash()),
                "old_password is wrong");
        String rotate = context.queryParams().get("rotateToken", "false");
        checkArgument(rotate.matches("(?i)true|false"), "rotateToken is true or false");
        return saved(
                caller,
                "changed",
                accounts.change(
                        caller.principal(),
                        caller.organization(),
                        kind,
                        name,
                        wanted(request, Boolean.parseBoolean(rotate))));
    }

    private static AccountChange wanted(Fields request, boolean rotateToken) {
        return new AccountChange(
                request.text("role").map(Role::parse).orElse(null),
                request.texts("streams").map(StreamPatterns::of).orElse(null),
                request.text("first_name").orElse(null),
                request.text("last_name").orElse(null),
                request.text("new_password").or(() -> request.text("password")).orElse(null),
                rotateToken);
    }

    private HttpResponse remove(ServiceRequestContext context) {
        Caller caller = Caller.of(context);
        Member member = accounts.remove(caller.organization(), kind, requireNonNull(context.pathParam("name")));
        return saved(caller, "removed", new Accounts.Saved(member, Optional.empty()));
    }

    private HttpResponse saved(Caller caller, String done, Accounts.Saved saved) {
        log.info("%s %s the %s", caller.principal().name(), done, saved.member());
        directory.tryRefresh();
        ObjectNode reply = describe(
                saved.member(), Replies.body(HttpStatus.OK).put("message", "The %s is %s".formatted(kind, done)));
        saved.token().ifPresent(token -> reply.put("token", token));
        return Replies.json(HttpStatus.OK, reply);
    }

    private HttpResponse describePasscode(ServiceRequestContext context) {
        Member user = passcodeOwner(Caller.of(context));
        ObjectNode reply =
                Replies.body(HttpStatus.OK).put("message", "A passcode is shown only once, when PUT makes it");
        reply.putObject("data")
                .put("user", user.name())
                .putNull("passcode")
                .put("is_set", !user.passcodeHash().isEmpty());
        return Replies.json(HttpStatus.OK, reply);
    }

    private HttpResponse newPasscode(ServiceRequestContext context) {
        Caller caller = Caller.of(context);
        Member user = passcodeOwner(caller);
        checkArgument(
                caller.principal().may(Right.INGEST, user.org()),
                "A passcode only sends records, which a %s may not",
                user.grant().role());
        ObjectNode reply = Replies.body(HttpStatus.OK);
        reply.putObject("data").put("user", user.name()).put("passcode", accounts.newPasscode(user.org(), user.name()));
        log.info("The %s made a new passcode", user);
        directory.tryRefresh();
        return Replies.json(HttpStatus.OK, reply);
    }

    private Member passcodeOwner(Caller caller) {
        String name = caller.principal().name();
        checkArgument(
                directory
                        .roster()
                        .account(name)
                        .filter(account -> account.kind() == kind)
                        .isPresent(),
                "The root user and service accounts have no passcode: make an ingest token");
        return accounts.get(caller.organization(), kind, name);
    }
}
