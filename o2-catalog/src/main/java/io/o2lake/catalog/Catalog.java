package io.o2lake.catalog;

/** The catalog's parts. Safe for many threads. */
public record Catalog(Streams streams, FileList files, Wals wals) {
    public Catalog(Database database) {
        this(new Streams(database), new FileList(database), new Wals(database));
    }
}
