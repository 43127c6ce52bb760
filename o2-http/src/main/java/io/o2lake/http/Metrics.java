package io.o2lake.http;

import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.AtomicLongMap;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.common.HttpStatus;
import com.linecorp.armeria.common.MediaType;
import io.airlift.log.Logger;
import io.o2lake.catalog.CatalogException;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/** A process's own metrics, read when they are asked for. Anyone may ask, so none names an organization or a stream. */
public final class Metrics {
    private static final String PREFIX = "o2_";

    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final Supplier<PrometheusRegistry> withJvm = Suppliers.memoize(() -> {
        JvmMetrics.builder().register(registry);
        return registry;
    });

    Metrics() {}

    /** Prometheus's name for it ends in {@code _total}. */
    public void counter(String name, String help, DoubleSupplier value) {
        CounterWithCallback.builder()
                .name(PREFIX + name)
                .help(help)
                .callback(sample -> sample.call(value.getAsDouble()))
                .register(registry);
    }

    /** A gauge that needs the catalog is left out while that is away, and the others are still served. */
    public void gauge(String name, String help, DoubleSupplier value) {
        GaugeWithCallback.builder()
                .name(PREFIX + name)
                .help(help)
                .callback(sample -> {
                    try {
                        sample.call(value.getAsDouble());
                    } catch (CatalogException e) {
                        Logger.get(Metrics.class).debug(e, "No value for %s", name);
                    }
                })
                .register(registry);
    }

    void countByStatus(String name, String help, AtomicLongMap<Integer> counts) {
        CounterWithCallback.builder()
                .name(PREFIX + name)
                .help(help)
                .labelNames("status")
                .callback(sample ->
                        counts.asMap().forEach((status, count) -> sample.call(count.doubleValue(), status.toString())))
                .register(registry);
    }

    HttpResponse scrape() throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, withJvm.get().scrape());
        return HttpResponse.of(
                HttpStatus.OK, MediaType.parse(PrometheusTextFormatWriter.CONTENT_TYPE), text.toByteArray());
    }
}
