# A cluster on one machine, with Grafana. docs/deployment.md tells how to start it.
name: o2

x-settings: &settings
  ZO_ROOT_USER_PASSWORD: ${ROOT_PASSWORD:?set it in docker/.env}
  O2_CATALOG_URL: jdbc:postgresql://postgres:5432/o2
  O2_CATALOG_USER: o2
  O2_CATALOG_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
  O2_STORE_URL: s3://lake/o2
  O2_S3_ENDPOINT: http://s3:9000
  O2_S3_REGION: us-east-1
  O2_S3_PATH_STYLE_ACCESS: "true"
  O2_S3_AWS_ACCESS_KEY: o2-lake
  O2_S3_AWS_SECRET_KEY: ${S3_PASSWORD:?set it in docker/.env}
  O2_TLS_HOST_NAMES: coordinator

x-node: &node
  image: o2-server
  pull_policy: never
  environment: *settings
  restart: unless-stopped
  stop_grace_period: 1m
  depends_on:
    postgres: {condition: service_healthy}
    s3: {condition: service_healthy}

services:
  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: o2
      POSTGRES_DB: o2
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    volumes: [postgres:/var/lib/postgresql/data]
    restart: unless-stopped
    healthcheck:
      # Over TCP, which the server that only sets up the database does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=o2]
      interval: 5s
      start_period: 1m

  s3:
    image: minio/minio:RELEASE.2025-01-20T14-49-07Z
    # A folder is a bucket.
    entrypoint: [sh, -c, mkdir -p /data/lake && exec minio server /data]
    environment:
      MINIO_ROOT_USER: o2-lake
      MINIO_ROOT_PASSWORD: ${S3_PASSWORD:?set it in docker/.env}
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    volumes: [s3:/data]
    restart: unless-stopped
    healthcheck:
      test: [CMD, mc, ready, local]
      interval: 5s
      start_period: 1m

  ingester-1:
    <<: *node
    command: [start, --role=ingester]
    volumes: [ingester-1:/var/lib/o2]
    ports: ["127.0.0.1:5080:5080", "127.0.0.1:5081:5081"]

  ingester-2:
    <<: *node
    command: [start, --role=ingester]
    volumes: [ingester-2:/var/lib/o2]
    ports: ["127.0.0.1:5082:5080", "127.0.0.1:5083:5081"]

  compactor:
    <<: *node
    command: [start, --role=compactor]

  scheduler:
    <<: *node
    command: [start, --role=scheduler]

  coordinator:
    <<: *node
    command: [start, --role=coordinator]
    volumes: [coordinator:/var/lib/o2]
    ports: ["127.0.0.1:8443:8443"]

  worker:
    <<: *node
    command: [start, --role=worker]

  # Runs once: it gives Grafana the coordinator's certificate, and an account that only reads.
  grafana-account:
    <<: *node
    restart: "no"
    healthcheck: {disable: true}
    entrypoint:
      - sh
      - -ec
      - |
        install -m 644 /coordinator/data/tls/certificate.pem certificate.pem
        test -s token || o2 service-account add grafana --role viewer > token
    volumes: [grafana-account:/var/lib/o2, coordinator:/coordinator:ro]
    depends_on:
      coordinator: {condition: service_healthy}

  grafana:
    image: grafana/grafana:12.2.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in docker/.env}
      GF_PLUGINS_PREINSTALL_SYNC: trino-datasource@1.1.1
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
    volumes:
      - grafana:/var/lib/grafana
      - grafana-account:/etc/o2:ro
      - ./grafana/datasources:/etc/grafana/provisioning/datasources:ro
      - ./grafana/dashboards:/etc/grafana/provisioning/dashboards:ro
    ports: ["127.0.0.1:3000:3000"]
    restart: unless-stopped
    depends_on:
      grafana-account: {condition: service_completed_successfully}

volumes:
  postgres:
  s3:
  ingester-1:
  ingester-2:
  coordinator:
  grafana-account:
  grafana:
