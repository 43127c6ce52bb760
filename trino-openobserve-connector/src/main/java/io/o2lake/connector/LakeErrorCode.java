package io.o2lake.connector;

import io.o2lake.catalog.CatalogException;
import io.o2lake.catalog.LimitExceededException;
import io.o2lake.catalog.SnapshotExpiredException;
import io.o2lake.format.UnreadableDataException;
import io.o2lake.lake.erase.ErasureConflictException;
import io.o2lake.lake.publish.DamagedInputException;
import io.o2lake.lake.scan.IngesterUnreachableException;
import io.trino.spi.ErrorCode;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.ErrorType;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

public enum LakeErrorCode implements ErrorCodeSupplier {
    O2_CATALOG_UNAVAILABLE(0),
    O2_STORE_UNAVAILABLE(1),
    O2_UNREADABLE_FILE(2),
    O2_INGESTER_UNREACHABLE(3),
    O2_SNAPSHOT_EXPIRED(4);

    private static final int FIRST_CODE = 0x0602_0000;

    private final int number;

    LakeErrorCode(int number) {
        this.number = number;
    }

    @Override
    public ErrorCode toErrorCode() {
        return new ErrorCode(FIRST_CODE + number, name(), ErrorType.EXTERNAL);
    }

    public interface LakeCall<T extends @Nullable Object> {
        T call() throws IOException;
    }

    interface LakeAction {
        void run() throws IOException;
    }

    static void run(LakeAction action) {
        coded(() -> {
            action.run();
            return true;
        });
    }

    /** For a call that refuses a user's input with an {@link IllegalArgumentException}. */
    static <T> T refusing(StandardErrorCode code, Supplier<T> call) {
        try {
            return call.get();
        } catch (IllegalArgumentException e) {
            throw new TrinoException(code, e.getMessage(), e);
        }
    }

    /** As {@link #coded}, for a scan of a Trino catalog, which could do without an ingester. */
    public static <T extends @Nullable Object> T scanning(String catalog, LakeCall<T> call) {
        return LakeErrorCode.<T>coded(() -> {
            try {
                return call.call();
            } catch (IngesterUnreachableException e) {
                String name = catalog.matches("[a-z_]\\w*") ? catalog : '"' + catalog + '"';
                throw new TrinoException(
                        O2_INGESTER_UNREACHABLE,
                        "%s. To query without those rows: SET SESSION %s.%s = true. If they are lost for good: ./o2 retire"
                                .formatted(e.getMessage(), name, LakeConnector.ALLOW_PARTIAL_RESULTS),
                        e);
            }
        });
    }

    /** Runs a call into the lake, and gives its failures their codes. */
    public static <T extends @Nullable Object> T coded(LakeCall<T> call) {
        try {
            return call.call();
        } catch (CatalogException e) {
            throw new TrinoException(O2_CATALOG_UNAVAILABLE, e.getMessage(), e);
        } catch (LimitExceededException e) {
            throw new TrinoException(StandardErrorCode.GENERIC_USER_ERROR, e.getMessage(), e);
        } catch (ArithmeticException e) {
            throw new TrinoException(StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE, "bigint addition overflow", e);
        } catch (SnapshotExpiredException e) {
            throw new TrinoException(O2_SNAPSHOT_EXPIRED, e.getMessage(), e);

        } catch (ErasureConflictException e) {
            throw new TrinoException(StandardErrorCode.TRANSACTION_CONFLICT, e.getMessage(), e);
        } catch (UnreadableDataException | DamagedInputException e) {
            throw new TrinoException(O2_UNREADABLE_FILE, e.getMessage(), e);
        } catch (IOException e) {
            throw new TrinoException(O2_STORE_UNAVAILABLE, e.getMessage(), e);
        }
    }
}
