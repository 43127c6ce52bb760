-- Times are epoch microseconds. docs/formats.md explains the tables.

CREATE TABLE organizations (
    name TEXT PRIMARY KEY
);
INSERT INTO organizations (name) VALUES ('default');

CREATE TABLE streams (
    id BIGINT PRIMARY KEY,
    org TEXT NOT NULL REFERENCES organizations (name),
    type TEXT NOT NULL,
    name TEXT NOT NULL,
    columns TEXT NOT NULL,
    settings TEXT NOT NULL,
    schema_version INTEGER NOT NULL,
    files_version BIGINT NOT NULL,
    UNIQUE (org, type, name)
);

CREATE TABLE file_list (
    id ${serial},
    account TEXT NOT NULL DEFAULT '',
    org TEXT NOT NULL,
    stream TEXT NOT NULL,
    date TEXT NOT NULL,
    file TEXT NOT NULL,
    deleted BOOLEAN NOT NULL DEFAULT FALSE,
    flattened BOOLEAN NOT NULL DEFAULT FALSE,
    min_ts BIGINT NOT NULL,
    max_ts BIGINT NOT NULL,
    records BIGINT NOT NULL,
    original_size BIGINT NOT NULL,
    compressed_size BIGINT NOT NULL,
    index_size BIGINT NOT NULL,
    bloom_ver BIGINT NOT NULL DEFAULT 0,
    updated_at BIGINT NOT NULL,
    stream_id BIGINT NOT NULL,
    added_version BIGINT NOT NULL,
    removed_version BIGINT,
    wal_id TEXT,
    wal_through BIGINT,
    bounds TEXT NOT NULL
);
CREATE INDEX file_list_by_time ON file_list (stream_id, max_ts);
CREATE INDEX file_list_by_wal ON file_list (stream_id, wal_id, wal_through);

CREATE TABLE staged_files (
    object_key TEXT PRIMARY KEY,
    staged_at BIGINT NOT NULL,
    claimed BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE wals (
    id TEXT PRIMARY KEY,
    ingester TEXT NOT NULL,
    lease_holder TEXT NOT NULL,
    lease_expires_at BIGINT NOT NULL
);

CREATE TABLE watermarks (
    stream_id BIGINT NOT NULL,
    wal_id TEXT NOT NULL REFERENCES wals (id),
    published_through BIGINT NOT NULL,
    registered BOOLEAN NOT NULL,
    PRIMARY KEY (stream_id, wal_id)
);
