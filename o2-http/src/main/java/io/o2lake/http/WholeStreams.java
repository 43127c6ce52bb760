package io.o2lake.http;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;

/** The JDK's decompressors ignore whatever they cannot read after a stream's end. These refuse it, as zstd's does. */
final class WholeStreams {
    private WholeStreams() {}

    static final class Gzip extends GZIPInputStream {
        private static final int TRAILER_BYTES = 8;

        // Counted when the inflater last took input, since the search for another member reads on.
        private int unbuffered;

        Gzip(InputStream in, int bufferBytes) throws IOException {
            super(in, bufferBytes);
        }

        @Override
        protected void fill() throws IOException {
            super.fill();
            unbuffered = in.available();
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count = super.read(target, offset, length);
            checkEnd(count >= 0 || inf.getRemaining() + unbuffered == TRAILER_BYTES);
            return count;
        }
    }

    static final class Zlib extends InflaterInputStream {
        Zlib(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count = super.read(target, offset, length);
            checkEnd(count >= 0 || (inf.finished() && inf.getRemaining() + in.available() == 0));
            return count;
        }
    }

    private static void checkEnd(boolean nothingLeft) throws ZipException {
        if (!nothingLeft) {
            throw new ZipException("its last bytes cannot be decompressed");
        }
    }
}
