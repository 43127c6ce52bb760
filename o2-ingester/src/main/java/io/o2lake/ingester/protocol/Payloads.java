package io.o2lake.ingester.protocol;

import io.airlift.slice.Slice;
import io.o2lake.format.record.CloudRecords;
import io.o2lake.http.Caller;
import io.o2lake.http.Expansion;
import io.o2lake.http.MemoryBudget;
import java.util.function.Consumer;

/** Counts the gzipped payloads inside a body as a body is counted: against its limit, the memory budget and the quota. */
final class Payloads {
    private final Caller caller;
    private final MemoryBudget.Account account;
    private boolean charged;

    Payloads(Caller caller, MemoryBudget.Account account) {
        this.caller = caller;
        this.account = account;
    }

    void read(Slice body, Consumer<CloudRecords.Gunzip> reader) {
        Expansion expansion = new Expansion(account);
        reader.accept(expansion::gunzip);
        if (!charged) {
            charged = true;
            caller.charge(body.length() + expansion.expandedBytes());
        }
    }
}
