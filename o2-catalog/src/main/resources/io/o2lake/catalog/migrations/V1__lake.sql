-- Times are epoch microseconds. docs/formats.md explains the tables.

CREATE TABLE lake (
    id TEXT NOT NULL,
    secret TEXT NOT NULL,
    retention_days INTEGER NOT NULL,
    max_bytes BIGINT NOT NULL,
    version INTEGER NOT NULL,
    described_version INTEGER NOT NULL
);
INSERT INTO lake VALUES ('${lakeId}', '${secret}', 3650, 0, 0, -1);

CREATE TABLE organizations (
    name TEXT PRIMARY KEY,
    label TEXT,
    ingest_bytes_per_second BIGINT NOT NULL DEFAULT 0
);
INSERT INTO organizations (name) VALUES ('default');

CREATE TABLE access_version (
    version BIGINT NOT NULL
);
INSERT INTO access_version VALUES (0);

CREATE TABLE accounts (
    name TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    first_name TEXT NOT NULL DEFAULT '',
    last_name TEXT NOT NULL DEFAULT '',
    secret_hash TEXT NOT NULL,
    last_org TEXT NOT NULL
);

CREATE TABLE memberships (
    org TEXT NOT NULL REFERENCES organizations (name),
    account TEXT NOT NULL REFERENCES accounts (name),
    role TEXT NOT NULL,
    streams TEXT NOT NULL,
    passcode_hash TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (org, account)
);
CREATE INDEX memberships_by_account ON memberships (account);

CREATE TABLE streams (
    id BIGINT PRIMARY KEY,
    org TEXT NOT NULL REFERENCES organizations (name),
    type TEXT NOT NULL,
    name TEXT NOT NULL,
    deleted BOOLEAN NOT NULL DEFAULT FALSE,
    columns TEXT NOT NULL,
    settings TEXT NOT NULL,
    retention_days INTEGER NOT NULL,
    schema_version INTEGER NOT NULL,
    described_version INTEGER NOT NULL DEFAULT -1,
    files_version BIGINT NOT NULL DEFAULT 0,
    purged_version BIGINT NOT NULL DEFAULT 0,
    last_ordinal BIGINT NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX streams_by_name ON streams (org, type, name) WHERE NOT deleted;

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
    removal TEXT,
    health TEXT NOT NULL DEFAULT 'SOUND',
    wal_id TEXT,
    wal_through BIGINT,
    bounds TEXT NOT NULL,
    trace_index BIGINT NOT NULL DEFAULT 0,
    trace_slot INTEGER NOT NULL DEFAULT 0,
    trace_slots INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX file_list_by_time ON file_list (stream_id, max_ts);
CREATE INDEX file_list_by_wal ON file_list (stream_id, wal_id, wal_through) WHERE wal_id IS NOT NULL;
CREATE INDEX file_list_removed ON file_list (updated_at, id) WHERE deleted;

CREATE TABLE staged_files (
    object_key TEXT PRIMARY KEY,
    staged_at BIGINT NOT NULL,
    position INTEGER NOT NULL,
    claimed BOOLEAN NOT NULL DEFAULT FALSE,
    statement_id TEXT
);

CREATE TABLE merge_jobs (
    stream_id BIGINT NOT NULL,
    hour BIGINT NOT NULL,
    revision BIGINT NOT NULL DEFAULT 0,
    forced BIGINT NOT NULL DEFAULT 0,
    touched_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    lease_holder TEXT NOT NULL DEFAULT '',
    lease_expires_at BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (stream_id, hour)
);
CREATE INDEX merge_jobs_by_due ON merge_jobs (due_at);

CREATE TABLE wals (
    id TEXT PRIMARY KEY,
    ingester TEXT NOT NULL,
    lease_holder TEXT NOT NULL,
    lease_expires_at BIGINT NOT NULL,
    reported_at BIGINT NOT NULL,
    backlog TEXT NOT NULL DEFAULT '{}'
);

CREATE TABLE watermarks (
    stream_id BIGINT NOT NULL,
    wal_id TEXT NOT NULL REFERENCES wals (id),
    published_through BIGINT NOT NULL,
    registered BOOLEAN NOT NULL,
    PRIMARY KEY (stream_id, wal_id)
);

CREATE TABLE nodes (
    id TEXT PRIMARY KEY,
    role TEXT NOT NULL,
    url TEXT NOT NULL,
    trino_url TEXT NOT NULL,
    heartbeat_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE node_certificates (
    url TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL
);

CREATE TABLE trace_indexes (
    id BIGINT PRIMARY KEY,
    stream_id BIGINT NOT NULL,
    staged_at BIGINT NOT NULL,
    live BOOLEAN NOT NULL DEFAULT FALSE,
    pages BIGINT NOT NULL DEFAULT 0,
    slack INTEGER NOT NULL DEFAULT 0,
    slots INTEGER NOT NULL DEFAULT 0,
    records BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX trace_indexes_by_stream ON trace_indexes (stream_id);

CREATE INDEX file_list_by_trace_index ON file_list (stream_id, trace_index, trace_slot);

CREATE INDEX metric_rules ON streams (org) WHERE type = 'metrics' AND (deleted OR retention_days > 0);

CREATE TABLE metric_families (
    org TEXT NOT NULL,
    name TEXT NOT NULL,
    type TEXT NOT NULL,
    help TEXT NOT NULL,
    unit TEXT NOT NULL,
    PRIMARY KEY (org, name)
);

CREATE TABLE metric_replicas (
    org TEXT NOT NULL,
    cluster TEXT NOT NULL,
    replica TEXT NOT NULL,
    seen_at BIGINT NOT NULL,
    PRIMARY KEY (org, cluster)
);

CREATE TABLE views (
    schema_name TEXT NOT NULL,
    name TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (schema_name, name)
);

CREATE TABLE statements (
    id TEXT PRIMARY KEY,
    touched_at BIGINT NOT NULL
);

CREATE TABLE erasures (
    id TEXT PRIMARY KEY,
    stream_id BIGINT NOT NULL,
    stream TEXT NOT NULL,
    account TEXT NOT NULL,
    query_id TEXT NOT NULL,
    statement TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    lease_expires_at BIGINT NOT NULL,
    finished_at BIGINT,
    records BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX erasures_by_lease ON erasures (lease_expires_at);
