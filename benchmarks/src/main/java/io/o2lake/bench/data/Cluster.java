package io.o2lake.bench.data;

import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** The Kubernetes cluster of an online shop. */
final class Cluster {
    /** Busiest first. */
    static final List<Service> SERVICES = List.of(
            new Service("ingress", "edge", "proxy", 16, 30),
            new Service("storefront", "shop", "api", 36, 45),
            new Service("catalog", "shop", "api", 28, 12),
            new Service("checkout", "shop", "jvm", 24, 120),
            new Service("event-router", "data", "worker", 20, 25),
            new Service("cart", "shop", "api", 20, 9),
            new Service("postgres", "data", "database", 6, 6),
            new Service("payments", "finance", "jvm", 16, 240),
            new Service("search", "shop", "api", 18, 70),
            new Service("mesh-gateway", "edge", "proxy", 8, 20),
            new Service("identity", "platform", "api", 12, 18),
            new Service("inventory", "logistics", "jvm", 14, 35),
            new Service("notifier", "platform", "worker", 10, 160),
            new Service("pricing", "shop", "api", 12, 8),
            new Service("shipping", "logistics", "jvm", 10, 90),
            new Service("recommender", "data", "api", 14, 110),
            new Service("media", "platform", "worker", 10, 400),
            new Service("invoicing", "finance", "jvm", 8, 150),
            new Service("reviews", "shop", "api", 8, 22),
            new Service("reporting", "finance", "worker", 6, 800),
            new Service("ledger-db", "finance", "database", 4, 10));

    private static final int NODES = 40;

    private Cluster() {}

    /** Services share the traffic by Zipf's law, and a service's pods share theirs unevenly. */
    static Weighted<Pod> pods(RandomGenerator random) {
        List<Pod> pods = new ArrayList<>();
        for (Service service : SERVICES) {
            String version = random.nextInt(1, 5) + "." + random.nextInt(30) + "." + random.nextInt(10);
            String templateHash = Slots.hex(random, 10);
            for (int replica = 0; replica < service.replicas(); replica++) {
                pods.add(pod(service, version, templateHash, random));
            }
        }
        return new Weighted<>(pods, pod -> {
            double serviceShare = 1.0 / (SERVICES.indexOf(pod.service()) + 2);
            return serviceShare / pod.service().replicas() * StrictMath.exp(0.7 * random.nextGaussian());
        });
    }

    private static Pod pod(Service service, String version, String templateHash, RandomGenerator random) {
        String name = service.name() + "-" + templateHash + "-" + Slots.hex(random, 5);
        int node = random.nextInt(NODES);
        ObjectNode metadata = JsonNodeFactory.instance
                .objectNode()
                .put("namespace_name", service.namespace())
                .put("pod_name", name)
                .put("pod_id", Slots.uuid(random).toString())
                .put("pod_ip", "10.42." + node + "." + random.nextInt(2, 255))
                .put("host", "ip-10-0-" + node % 3 + "-" + (17 + node * 5) + ".internal")
                .put("container_name", service.name())
                .put("container_image", "registry.example.com/" + service.name() + ":" + version)
                .put("docker_id", Slots.hex(random, 64));
        metadata.putObject("labels")
                .put("app", service.name())
                .put("version", version)
                .put("pod-template-hash", templateHash);
        return new Pod(name, service, new SerializedString(metadata.toString()));
    }
}
