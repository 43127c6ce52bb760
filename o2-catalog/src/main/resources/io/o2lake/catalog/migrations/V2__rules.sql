CREATE TABLE rules (
    id TEXT PRIMARY KEY,
    org TEXT NOT NULL,
    owner TEXT NOT NULL,
    file TEXT NOT NULL,
    definition TEXT NOT NULL,
    enabled BOOLEAN NOT NULL,
    updated_at BIGINT NOT NULL,
    silenced_until BIGINT NOT NULL DEFAULT 0,
    done_through BIGINT NOT NULL,
    state TEXT NOT NULL DEFAULT '{}',
    due_at BIGINT NOT NULL,
    revision BIGINT NOT NULL DEFAULT 0,
    lease_expires_at BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX rules_by_due ON rules (due_at) WHERE enabled;
CREATE INDEX rules_by_org ON rules (org);

CREATE TABLE notice_settings (
    org TEXT NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    file TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (org, kind, name)
);

CREATE TABLE deliveries (
    id TEXT PRIMARY KEY,
    org TEXT NOT NULL,
    rule_id TEXT NOT NULL,
    destination TEXT NOT NULL,
    position BIGINT NOT NULL,
    notice TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    last_error TEXT NOT NULL DEFAULT '',
    lease_expires_at BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX deliveries_by_due ON deliveries (due_at);
CREATE INDEX deliveries_in_order ON deliveries (rule_id, destination, position);

CREATE TABLE rule_history (
    id TEXT PRIMARY KEY,
    org TEXT NOT NULL,
    entry TEXT NOT NULL
);
