package io.o2lake.bench.store;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** The operating system's account of a process. Memory needs Linux. */
public record MeteredProcess(long pid) {
    /** User and system time of all its threads. */
    public Duration cpuTime() throws IOException {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().totalCpuDuration())
                .orElseThrow(() -> new IOException("process " + pid + " is not running"));
    }

    /** The most that was resident at any time since it started. */
    public long peakResidentBytes() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc", Long.toString(pid), "status"))) {
            if (line.startsWith("VmHWM:")) {
                return 1024 * Long.parseLong(CharMatcher.inRange('0', '9').retainFrom(line));
            }
        }
        throw new IOException("process " + pid + " reports no peak memory");
    }
}
