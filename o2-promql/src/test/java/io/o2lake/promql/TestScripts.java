package io.o2lake.promql;

import io.o2lake.promql.script.MemoryStorage;
import io.o2lake.promql.script.Scripts;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class TestScripts {
    @Test
    void ownScriptsPass() throws IOException {
        Scripts.assertAllPass(Scripts.own(), new MemoryStorage(2));
    }

    @Test
    void outsideScriptsPass() throws IOException {
        Scripts.assertAllPass(Scripts.outside(), new MemoryStorage(2));
    }
}
