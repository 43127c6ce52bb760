# Writes the service graph of an organization's traces as the metrics that Grafana draws it from.
rules:
  - derive: service_graph
    interval: 1m
    # A call is known once the span at its other end has arrived, which may begin a minute later.
    delay: 3m
    sql: |
      SELECT client, server,
        CASE WHEN server_type = 'database' THEN 'database'
             WHEN 'queue' IN (client_type, server_type) THEN 'messaging_system'
             WHEN server_type <> 'service' THEN 'virtual_node' END AS connection_type,
        count(*) AS calls,
        count(*) AS timed,
        count(*) AS le_inf,
        count_if(failed) AS failed,
        sum(duration) / 1e6 AS seconds,
        count_if(duration <= 5000) AS le_5ms,
        count_if(duration <= 25000) AS le_25ms,
        count_if(duration <= 100000) AS le_100ms,
        count_if(duration <= 250000) AS le_250ms,
        count_if(duration <= 1000000) AS le_1s,
        count_if(duration <= 2500000) AS le_2500ms,
        count_if(duration <= 10000000) AS le_10s
      FROM traces.service_calls
      GROUP BY 1, 2, 3
    counters:
      calls: traces_service_graph_request_total
      failed: traces_service_graph_request_failed_total
      timed: traces_service_graph_request_server_seconds_count
      seconds: traces_service_graph_request_server_seconds_sum
      le_5ms: traces_service_graph_request_server_seconds_bucket{le="0.005"}
      le_25ms: traces_service_graph_request_server_seconds_bucket{le="0.025"}
      le_100ms: traces_service_graph_request_server_seconds_bucket{le="0.1"}
      le_250ms: traces_service_graph_request_server_seconds_bucket{le="0.25"}
      le_1s: traces_service_graph_request_server_seconds_bucket{le="1"}
      le_2500ms: traces_service_graph_request_server_seconds_bucket{le="2.5"}
      le_10s: traces_service_graph_request_server_seconds_bucket{le="10"}
      le_inf: traces_service_graph_request_server_seconds_bucket{le="+Inf"}
