package io.o2lake.bench.data;

import com.fasterxml.jackson.core.SerializableString;

/** A source of logs, with its Kubernetes metadata already written as JSON. */
public record Pod(String name, Service service, SerializableString metadataJson) {}
