package io.o2lake.http;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class TestClassPath {
    /** Trino's file system for Azure refuses to start beside it. */
    @Test
    void armeriaBringsNoIoUring() {
        assertThatThrownBy(() -> Class.forName("io.netty.channel.uring.IoUring"))
                .isInstanceOf(ClassNotFoundException.class);
    }
}
