# ./o2 package && docker build -t o2-trino -f docker/trino.Dockerfile plugin-dist/target
FROM eclipse-temurin:25-jdk AS unpacked
WORKDIR /plugin
COPY trino-openobserve.zip .
RUN jar --extract --file trino-openobserve.zip

# Trino's image has its own user and health check. Mount a catalog file in /etc/trino/catalog.
FROM trinodb/trino:483
COPY --from=unpacked --chown=trino:trino /plugin/openobserve /usr/lib/trino/plugin/openobserve
