package io.o2lake.host.access;

import com.google.common.base.Splitter;
import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Roster;
import io.o2lake.catalog.access.Tokens;
import io.trino.server.ServletSecurityUtils;
import io.trino.server.ui.FormWebUiAuthenticationFilter;
import io.trino.server.ui.WorkerResource;
import jakarta.annotation.Priority;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;

/**
 * Trino's web UI believes its cookie for a day, and shows anyone a worker's threads, which name others' queries. This ends
 * a session when its account or secret changes, and keeps the workers' pages to the root user.
 */
// After the filter that reads the cookie, which has the default priority.
@Priority(Priorities.USER + 1)
record WebUiFilter(Directory directory, boolean rootOnly) implements ContainerRequestFilter {
    private static final int STAMP_LENGTH = 12;

    /** Puts a filter on each resource of the UI. */
    record Feature(Directory directory) implements DynamicFeature {
        @Override
        public void configure(ResourceInfo resource, FeatureContext context) {
            Class<?> type = resource.getResourceClass();
            if (type.getPackage().equals(WorkerResource.class.getPackage())) {
                context.register(new WebUiFilter(directory, type.equals(WorkerResource.class)));
            }
        }
    }

    /** The name in the cookie, which also stands for the secret that the account has now. */
    static String sessionName(String name, Roster roster) {
        return name
                + roster.account(name)
                        .map(account -> ":" + Tokens.hash(account.secretHash()).substring(0, STAMP_LENGTH))
                        .orElse("");
    }

    @Override
    public void filter(ContainerRequestContext request) {
        ServletSecurityUtils.authenticatedIdentity(request).ifPresent(session -> {
            Roster roster = directory.roster();
            String name = Splitter.on(':').splitToList(session.getUser()).getFirst();
            Principal principal = roster.principal(name);
            if (!principal.mayQuery() || !session.getUser().equals(sessionName(name, roster))) {
                request.abortWith(Response.status(Response.Status.UNAUTHORIZED)
                        .header(HttpHeaders.WWW_AUTHENTICATE, "Trino-Form-Login")
                        .cookie(FormWebUiAuthenticationFilter.getDeleteCookies(request.getCookies(), true))
                        .type(MediaType.TEXT_PLAIN)
                        .entity("The session has ended: reload the page to sign in")
                        .build());
            } else if (rootOnly && !principal.isRoot()) {
                request.abortWith(Response.status(Response.Status.FORBIDDEN).build());
            } else {
                ServletSecurityUtils.setAuthenticatedIdentity(request, name);
            }
        });
    }
}
