package io.o2lake.lake.publish;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Passes on all that is written but its last byte, which waits for {@link #release}. Closing does not write it. */
final class AllButLastByte extends FilterOutputStream {
    private boolean holding;
    private byte held;

    AllButLastByte(OutputStream out) {
        super(out);
    }

    @Override
    public void write(int value) throws IOException {
        release();
        held = (byte) value;
        holding = true;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (length > 0) {
            release();
            out.write(bytes, offset, length - 1);
            write(bytes[offset + length - 1]);
        }
    }

    void release() throws IOException {
        if (holding) {
            holding = false;
            out.write(held);
        }
    }
}
