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
