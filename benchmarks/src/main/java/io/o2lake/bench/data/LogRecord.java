package io.o2lake.bench.data;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

public record LogRecord(
        Instant time,
        String level,
        Pod pod,
        @Nullable String traceId,
        @Nullable String spanId,
        @Nullable Integer status,
        @Nullable Integer durationMillis,
        String message) {}
