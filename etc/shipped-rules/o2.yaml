# Watches o2's own /metrics, scraped as the job "o2". It is a plain rule file of Prometheus's. Load it there too if you
# can, since a lake that is down cannot say so.
groups:
  - name: o2
    rules:
      - alert: O2NodeDown
        expr: up{job="o2"} == 0 or absent(up{job="o2"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: 'No metrics come from {{ or $labels.instance "any node" }}'
      - alert: O2RequestsRefused
        expr: sum by (instance) (rate(o2_http_responses_total{status=~"5..|429"}[5m])) / sum by (instance) (rate(o2_http_responses_total[5m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.instance }} refuses {{ $value | humanizePercentage }} of its requests: overload, an outage or a full disk'
      - alert: O2RecordsRefused
        expr: increase(o2_ingest_rows_refused_total[10m]) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} keeps refusing records. The stream _refusals says whose, and why'
      - alert: O2PublicationStuck
        expr: o2_publication_lag_seconds > 1800 or increase(o2_publication_failures_total[5m]) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: 'Rows of {{ $labels.instance }} do not reach the store, and are only in its WAL'
      - alert: O2CompactionFailing
        expr: increase(o2_compaction_failures_total[15m]) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: 'Merges keep failing on {{ $labels.instance }}'
      - alert: O2CompactionBehind
        expr: max(o2_compaction_backlog_hours) > 100
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: '{{ $value }} hours of streams wait to be merged: add a compactor'
      - alert: O2HeapFull
        expr: min_over_time(jvm_memory_used_bytes{job="o2", area="heap"}[10m]) / jvm_memory_max_bytes{job="o2", area="heap"} > 0.9
        labels: {severity: warning}
        annotations:
          summary: 'The heap of {{ $labels.instance }} has stayed {{ $value | humanizePercentage }} full'
      - alert: O2RulesLate
        expr: increase(o2_rule_late_runs_total[5m]) > 0 or o2_rule_lag_seconds > 60
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: 'Rules run late on {{ $labels.instance }}'
      - alert: O2RuleFileBroken
        expr: o2_rule_file_mistakes > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} cannot load a file of rules. ./o2 rules check names the line'
      - alert: O2NoticesUndelivered
        expr: increase(o2_notice_failures_total[5m]) > 0 and o2_notices_waiting > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: 'A destination does not take its notices'
