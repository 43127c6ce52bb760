# ./o2 package && docker build -t o2-server -f docker/server.Dockerfile plugin-dist/target
FROM eclipse-temurin:25-jdk

ADD o2-server.tar /opt/
RUN /opt/o2-server/bin/o2 speed-up
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/o2 o2 \
    && install -d -o o2 -g o2 /var/lib/o2

# The data folder lies below the volume, so that the server creates it, and for its own user alone.
# With a name of its own, the certificate outlasts the container's.
ENV PATH=/opt/o2-server/bin:$PATH \
    O2_DATA_DIR=/var/lib/o2/data \
    O2_BIND=0.0.0.0 \
    O2_TLS_HOST_NAMES=localhost

USER 10001:10001
WORKDIR /var/lib/o2
VOLUME /var/lib/o2
EXPOSE 5080 5081 8443
HEALTHCHECK --interval=20s --timeout=15s --start-period=5m CMD ["o2", "ready"]
ENTRYPOINT ["o2"]
CMD ["start"]
