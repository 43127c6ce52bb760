package io.o2lake.gateway.prometheus;

import io.o2lake.http.Caller;
import io.o2lake.lake.Lake;
import io.o2lake.lake.fresh.FreshRows;
import io.o2lake.metrics.LakeSeries;
import io.o2lake.promql.series.SeriesSource;
import java.util.List;
import java.util.function.Supplier;

/** Gives each request the series that its caller may read now. */
public interface Sources {
    /** @param missing says afterwards what a partial answer went without */
    record View(SeriesSource series, Supplier<List<String>> missing) {}

    View open(Caller caller, boolean allowPartial);

    static Sources of(Lake lake, FreshRows ingesters) {
        return (caller, allowPartial) -> {
            LakeSeries series =
                    LakeSeries.open(lake, ingesters, caller.organization(), caller.principal(), allowPartial);
            return new View(series, series::missing);
        };
    }
}
