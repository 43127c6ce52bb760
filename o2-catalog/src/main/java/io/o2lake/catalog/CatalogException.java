package io.o2lake.catalog;

/** The database failed or could not be reached. A change that was under way may or may not have been committed. */
public final class CatalogException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public CatalogException(String message, Throwable cause) {
        super(message, cause);
    }
}
