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

ALTER TABLE file_list ADD COLUMN trace_index BIGINT NOT NULL DEFAULT 0;
ALTER TABLE file_list ADD COLUMN trace_slot INTEGER NOT NULL DEFAULT 0;
ALTER TABLE file_list ADD COLUMN trace_slots INTEGER NOT NULL DEFAULT 0;
CREATE INDEX file_list_by_trace_index ON file_list (stream_id, trace_index, trace_slot);
