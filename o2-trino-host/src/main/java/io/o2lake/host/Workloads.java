package io.o2lake.host;

import io.o2lake.catalog.access.Directory;
import io.o2lake.catalog.access.Principal;
import io.o2lake.catalog.access.Right;
import io.trino.spi.resourcegroups.QueryType;
import io.trino.spi.resourcegroups.ResourceGroup;
import io.trino.spi.resourcegroups.ResourceGroupConfigurationManager;
import io.trino.spi.resourcegroups.ResourceGroupConfigurationManagerContext;
import io.trino.spi.resourcegroups.ResourceGroupConfigurationManagerFactory;
import io.trino.spi.resourcegroups.ResourceGroupId;
import io.trino.spi.resourcegroups.SchedulingPolicy;
import io.trino.spi.resourcegroups.SelectionContext;
import io.trino.spi.resourcegroups.SelectionCriteria;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Puts each query in the resource group {@code interactive.<organization>} or {@code background.<organization>}. No
 * group has a limit on memory or CPU: a query that reached it would hold up its organization's dashboards.
 */
public final class Workloads
        implements ResourceGroupConfigurationManager<Workloads.Kind>, ResourceGroupConfigurationManagerFactory {
    /** The client tag that asks for the background group. */
    public static final String BACKGROUND_TAG = "background";

    private static final Set<String> BACKGROUND_TYPES =
            Set.of(QueryType.INSERT.name(), QueryType.DELETE.name(), QueryType.MERGE.name());
    /** No organization can have this name. */
    private static final String ROOT_USER = "(root)";

    public record Kind(String name, int maxRunning, int maxRunningPerOrganization) {}

    private final Kind interactive;
    private final Kind background;
    private final int maxWaiting;
    private final Directory directory;

    Workloads(WorkloadConfig config, Directory directory) {
        this.interactive = new Kind("interactive", config.getInteractive(), config.getInteractivePerOrganization());
        this.background = new Kind("background", config.getBackground(), config.getBackgroundPerOrganization());
        this.maxWaiting = config.getWaitingPerOrganization();
        this.directory = directory;
    }

    @Override
    public String getName() {
        return "o2";
    }

    @Override
    public Workloads create(Map<String, String> config, ResourceGroupConfigurationManagerContext context) {
        return this;
    }

    @Override
    public Optional<SelectionContext<Kind>> match(SelectionCriteria query) {
        Kind kind = query.getTags().contains(BACKGROUND_TAG)
                        || query.getQueryType()
                                .filter(BACKGROUND_TYPES::contains)
                                .isPresent()
                ? background
                : interactive;
        return Optional.of(
                new SelectionContext<>(new ResourceGroupId(List.of(kind.name(), organization(query.getUser()))), kind));
    }

    /** A query is admitted before Trino knows what it reads, so a member of several organizations counts for the first. */
    private String organization(String user) {
        Principal principal = directory.roster().principal(user);
        return principal.grants().keySet().stream()
                .filter(org -> principal.may(Right.READ, org))
                .min(Comparator.naturalOrder())
                .orElse(ROOT_USER);
    }

    @Override
    public void configure(ResourceGroup group, SelectionContext<Kind> context) {
        if (group.getId().getParent().isPresent()) {
            group.setHardConcurrencyLimit(context.getContext().maxRunningPerOrganization());
            group.setMaxQueuedQueries(maxWaiting);
        } else {
            group.setHardConcurrencyLimit(context.getContext().maxRunning());
            group.setMaxQueuedQueries(Integer.MAX_VALUE);
            // A free place goes to the organization that has the fewest.
            group.setSchedulingPolicy(SchedulingPolicy.WEIGHTED_FAIR);
        }
    }

    @Override
    public SelectionContext<Kind> parentGroupContext(SelectionContext<Kind> context) {
        return new SelectionContext<>(context.getResourceGroupId().getRoot(), context.getContext());
    }

    @Override
    public void shutdown() {}
}
