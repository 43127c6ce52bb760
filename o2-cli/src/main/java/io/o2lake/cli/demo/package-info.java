/** {@code ./o2 demo}: a made-up shop, and the sending of its telemetry. */
package io.o2lake.cli.demo;
