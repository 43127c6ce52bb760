/** The {@code o2} command: {@code server} wires the roles into a process, and {@code client} talks to one. */
package io.o2lake.cli;
