# Build it in an unpacked distribution: docker build -t quorate -f distribution/docker/Dockerfile .
FROM eclipse-temurin:17-jre

RUN useradd --system --uid 10001 --user-group quorate \
    && install -d -m 700 -o quorate -g quorate /var/lib/quorate /var/cache/quorate
COPY . /opt/quorate
ENV PATH=/opt/quorate/bin:$PATH \
    XDG_CACHE_HOME=/var/cache \
    QUORATE_CLASS_ARCHIVE=manual \
    QUORATE_METADATA_LOG_DIR=/var/lib/quorate
USER 10001
RUN quorate prepare

VOLUME /var/lib/quorate
ENTRYPOINT ["/opt/quorate/distribution/docker/entrypoint.sh"]
