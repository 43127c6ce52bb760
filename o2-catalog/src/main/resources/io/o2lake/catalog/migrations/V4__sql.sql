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
ALTER TABLE staged_files ADD COLUMN statement_id TEXT;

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
