package io.o2lake.format.sidecar;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceInput;
import io.airlift.slice.SliceOutput;

/** Streams of bits, lowest first. A unary number is that many zeros and then a one. */
final class Bits {
    private Bits() {}

    static final class Writer {
        private final SliceOutput out = new DynamicSliceOutput(2048);
        private long pending;
        private int pendingCount;

        /** Writes up to 32 bits. */
        void write(long value, int count) {
            pending |= value << pendingCount;
            pendingCount += count;
            if (pendingCount >= 32) {
                out.writeInt((int) pending);
                pending >>>= 32;
                pendingCount -= 32;
            }
        }

        void writeUnary(int value) {
            int zeros = value;
            for (; zeros > 31; zeros -= 31) {
                write(0, 31);
            }
            write(1L << zeros, zeros + 1);
        }

        Slice finish() {
            out.writeInt((int) pending);
            return out.slice();
        }
    }

    static final class Reader {
        private final SliceInput in;
        private long pending;
        private int pendingCount;

        Reader(Slice bytes) {
            this.in = bytes.getInput();
        }

        int read(int count) {
            if (pendingCount < count) {
                pending |= in.readUnsignedInt() << pendingCount;
                pendingCount += 32;
            }
            int value = (int) (pending & ((1L << count) - 1));
            pending >>>= count;
            pendingCount -= count;
            return value;
        }

        int readUnary() {
            int zeros = 0;
            while (read(1) == 0) {
                zeros++;
            }
            return zeros;
        }
    }
}
