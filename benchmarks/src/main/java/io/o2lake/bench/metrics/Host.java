package io.o2lake.bench.metrics;

import com.google.common.collect.ImmutableMap;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** A machine with the series of a node exporter and a request histogram, which gives its scrapes in remote write 1.0. */
final class Host {
    static final int SERIES = 1000;
    private static final int CPUS = 16;
    private static final List<String> DEVICES = List.of("eth0", "eth1", "lo", "docker0", "cni0", "flannel.1");
    private static final List<String> DISKS = List.of("nvme0n1", "nvme1n1", "sda", "dm-0");
    private static final List<String> BOUNDS =
            List.of("0.005", "0.01", "0.025", "0.05", "0.1", "0.25", "0.5", "1", "2.5", "5", "10", "+Inf");
    private static final int LABEL_FIELD = 1;
    private static final int SAMPLE_FIELD = 2;

    private record Series(byte[] labels, Signal signal) {}

    private final int number;
    private final SplittableRandom random;
    private final long offsetMillis;
    private final List<Series> series = new ArrayList<>();

    Host(int number, long intervalMillis) {
        this.number = number;
        this.random = new SplittableRandom(number);
        // Never on a whole second, where Prometheus 2 and 3 differ on whether a window has its first instant.
        this.offsetMillis = 1000 * random.nextLong(intervalMillis / 1000) + random.nextInt(100, 900);
        addCpus();
        addMemoryAndKernel();
        addDevices();
        addRequests();
        for (int unit = 0; series.size() < SERIES; unit++) {
            add(
                    "node_systemd_unit_state",
                    Signal.constant(unit % 5 == 0 ? 1 : 0),
                    "name",
                    "unit-%s.service".formatted(unit / 5),
                    "state",
                    "state-" + unit % 5);
        }
    }

    private void addCpus() {
        for (int index = 0; index < CPUS; index++) {
            String cpu = Integer.toString(index);
            Map<String, Signal> modes = ImmutableMap.of(
                    "idle", Signal.counter(1200, 2),
                    "iowait", Signal.counter(6, 2),
                    "irq", Signal.constant(0),
                    "nice", Signal.rare(2),
                    "softirq", Signal.counter(8, 2),
                    "steal", Signal.rare(2),
                    "system", Signal.counter(90, 2),
                    "user", Signal.counter(random.nextInt(100, 400), 2));
            modes.forEach((mode, signal) -> add("node_cpu_seconds_total", signal, "cpu", cpu, "mode", mode));
            for (String mode : List.of("nice", "user")) {
                add("node_cpu_guest_seconds_total", Signal.constant(0), "cpu", cpu, "mode", mode);
            }
            add("node_cpu_scaling_frequency_hertz", Signal.wandering(2_400_000, 50_000, 1000, 0), "cpu", cpu);
            add("node_schedstat_running_seconds_total", Signal.counter(3_000_000_000L, 9), "cpu", cpu);
            add("node_schedstat_waiting_seconds_total", Signal.counter(100_000_000, 9), "cpu", cpu);
            add("node_schedstat_timeslices_total", Signal.counter(20_000, 0), "cpu", cpu);
            add("node_softnet_processed_total", Signal.counter(3000, 0), "cpu", cpu);
            add("node_softnet_dropped_total", Signal.constant(0), "cpu", cpu);
            add("node_softnet_times_squeezed_total", Signal.rare(0), "cpu", cpu);
        }
    }

    private void addMemoryAndKernel() {
        add("node_memory_MemAvailable_bytes", Signal.wandering(8_000_000, 3000, 4096, 0));
        for (int field = 1; field < 50; field++) {
            long pages = random.nextLong(1_000_000);
            add(
                    "node_memory_Field%s_bytes".formatted(field),
                    field % 2 == 0 ? Signal.wandering(pages, 500, 4096, 0) : Signal.constant(4096.0 * (double) pages));
        }
        for (int field = 0; field < 90; field++) {
            add(
                    "node_netstat_Field" + field,
                    field % 3 == 0
                            ? Signal.counter(random.nextInt(10, 10_000), 0)
                            : field % 3 == 1 ? Signal.rare(0) : Signal.constant(0));
        }
        for (String minutes : List.of("1", "5", "15")) {
            add("node_load" + minutes, Signal.wandering(300, 20, 1, 2));
        }
        for (int index = 0; index < 45; index++) {
            String collector = "collector" + index;
            add(
                    "node_scrape_collector_duration_seconds",
                    Signal.duration(random.nextLong(10_000, 3_000_000)),
                    "collector",
                    collector);
            add("node_scrape_collector_success", Signal.constant(1), "collector", collector);
        }
    }

    private void addDevices() {
        for (String device : DEVICES) {
            for (String way : List.of("receive", "transmit")) {
                add(
                        "node_network_%s_bytes_total".formatted(way),
                        Signal.counter(random.nextLong(10_000, 50_000_000), 0),
                        "device",
                        device);
                add(
                        "node_network_%s_packets_total".formatted(way),
                        Signal.counter(random.nextLong(100, 50_000), 0),
                        "device",
                        device);
                add("node_network_%s_drop_total".formatted(way), Signal.rare(0), "device", device);
            }
            for (int field = 0; field < 24; field++) {
                add("node_network_field" + field, Signal.constant(field % 4 == 0 ? 1500 : 0), "device", device);
            }
        }
        for (String disk : DISKS) {
            for (int field = 0; field < 17; field++) {
                add(
                        "node_disk_field%s_total".formatted(field),
                        field < 10 ? Signal.counter(random.nextInt(10, 20_000), field % 2 * 3) : Signal.constant(0),
                        "device",
                        disk);
            }
        }
        for (int mount = 0; mount < 8; mount++) {
            for (String field : List.of(
                    "avail_bytes", "free_bytes", "files_free", "size_bytes", "files", "readonly", "device_error")) {
                long blocks = random.nextLong(50_000_000);
                Signal signal = mount < 3 && field.matches(".*(avail|free).*")
                        ? Signal.wandering(blocks, 100, 4096, 0)
                        : Signal.constant((double) blocks);
                add(
                        "node_filesystem_" + field,
                        signal,
                        "device",
                        "/dev/sda" + mount,
                        "fstype",
                        "ext4",
                        "mountpoint",
                        "/var/lib/volume-" + mount);
            }
        }
    }

    private void addRequests() {
        for (int index = 0; index < 10; index++) {
            String handler = "/api/v1/resource" + index;
            // The buckets of a scrape come in order, so each adds its new requests to those of the ones below.
            long[] total = {0};
            for (int bucket = 0; bucket < BOUNDS.size(); bucket++) {
                boolean first = bucket == 0;
                Signal own = bucket < 8 ? Signal.counter(400 >> Math.abs(bucket - 2), 0) : Signal.rare(0);
                add(
                        "http_request_duration_seconds_bucket",
                        source -> {
                            total[0] = (first ? 0 : total[0]) + (long) own.next(source);
                            return (double) total[0];
                        },
                        "handler",
                        handler,
                        "le",
                        BOUNDS.get(bucket),
                        "method",
                        "GET");
            }
            double[] sum = {0};
            add("http_request_duration_seconds_count", _ -> (double) total[0], "handler", handler, "method", "GET");
            add(
                    "http_request_duration_seconds_sum",
                    source -> {
                        sum[0] += source.nextDouble(20, 40);
                        return sum[0];
                    },
                    "handler",
                    handler,
                    "method",
                    "GET");
        }
    }

    private void add(String name, Signal signal, String... pairs) {
        SortedMap<String, String> labels = new TreeMap<>(Map.of(
                "__name__",
                name,
                "instance",
                "host-%s:9100".formatted(number),
                "job",
                "node",
                "zone",
                "zone-" + number % 3));
        for (int index = 0; index < pairs.length; index += 2) {
            labels.put(pairs[index], pairs[index + 1]);
        }
        UnknownFieldSet.Field.Builder encoded = UnknownFieldSet.Field.newBuilder();
        labels.forEach((label, value) -> encoded.addLengthDelimited(UnknownFieldSet.newBuilder()
                .addField(1, text(label))
                .addField(2, text(value))
                .build()
                .toByteString()));
        series.add(new Series(
                UnknownFieldSet.newBuilder()
                        .addField(LABEL_FIELD, encoded.build())
                        .build()
                        .toByteArray(),
                signal));
    }

    private static UnknownFieldSet.Field text(String text) {
        return UnknownFieldSet.Field.newBuilder()
                .addLengthDelimited(ByteString.copyFromUtf8(text))
                .build();
    }

    /** Writes the next scrape. One in ten is a few milliseconds late. */
    void scrape(long roundMillis, CodedOutputStream out) throws IOException {
        long time = roundMillis + offsetMillis + (random.nextInt(10) == 0 ? random.nextInt(3, 20) : 0);
        int sampleBytes = CodedOutputStream.computeDoubleSize(1, 0) + CodedOutputStream.computeInt64Size(2, time);
        for (Series next : series) {
            out.writeTag(1, WireFormat.WIRETYPE_LENGTH_DELIMITED);
            out.writeUInt32NoTag(next.labels().length + 2 + sampleBytes);
            out.writeRawBytes(next.labels());
            out.writeTag(SAMPLE_FIELD, WireFormat.WIRETYPE_LENGTH_DELIMITED);
            out.writeUInt32NoTag(sampleBytes);
            out.writeDouble(1, next.signal().next(random));
            out.writeInt64(2, time);
        }
    }
}
