# From the root of the checkout: docker build -f deploy/Dockerfile -t arrstack .

# Both stages are Debian 13, so the binary finds the glibc it was linked against.
FROM rust:1.95-slim-trixie AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target,sharing=locked \
    cargo build --locked --release --package arrstack \
    && mkdir -p /out/data \
    && cp target/release/arrstack /out/

# glibc, CA certificates and time-zone data; no shell and no package manager.
FROM gcr.io/distroless/cc-debian13:nonroot
LABEL org.opencontainers.image.title="arrstack" \
      org.opencontainers.image.description="An MCP server for Sonarr, Radarr, Lidarr, Chaptarr, Prowlarr, Bazarr, Seerr, qBittorrent, SABnzbd, Jellyfin, Plex, Tautulli and Unraid" \
      org.opencontainers.image.licenses="MIT"
COPY --from=build /out/arrstack /usr/local/bin/arrstack
COPY --from=build --chown=65532:65532 /out/data /data
COPY LICENSE /usr/share/doc/arrstack/LICENSE

# On this address it refuses to start without ARR_STACK_MCP_BEARER_TOKEN.
ENV ARRSTACK_TRANSPORT=streamable-http \
    ARRSTACK_ADDR=0.0.0.0:8080 \
    XDG_STATE_HOME=/data
# A number, because Kubernetes cannot tell that a name is not root.
USER 65532:65532
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s CMD ["/usr/local/bin/arrstack", "health-check"]
ENTRYPOINT ["/usr/local/bin/arrstack"]
CMD ["serve"]
