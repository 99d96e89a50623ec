# From the checkout: docker build --file deploy/Dockerfile --tag framelex:0.2.0 .

# The full image has a compiler, because Faust has no wheel for Linux on Arm.
FROM python:3.14-trixie AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/framelex \
    && /opt/framelex/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.14-slim-trixie
COPY --from=build /opt/framelex /opt/framelex
ENV PATH=/opt/framelex/bin:$PATH \
    FRAMELEX_DATA=/var/lib/framelex \
    FRAMELEX_CACHE=/var/cache/framelex
RUN groupadd --gid 10001 framelex \
    && useradd --uid 10001 --gid 10001 --no-log-init --home-dir "$FRAMELEX_DATA" framelex \
    && install --directory --owner 10001 --group 10001 "$FRAMELEX_DATA" "$FRAMELEX_CACHE"
USER 10001:10001
WORKDIR /var/lib/framelex

# The cache stays writable: on another kind of CPU, the tagger is compiled again.
RUN framelex prepare && rm -rf "$FRAMELEX_CACHE/downloads"

# An address other than loopback makes `serve` insist on FRAMELEX_TOKEN.
ENV FRAMELEX_HOST=0.0.0.0
VOLUME /var/lib/framelex
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=120s \
    CMD ["python", "-c", "import httpx; httpx.get('http://127.0.0.1:8000/readyz', trust_env=False).raise_for_status()"]
ENTRYPOINT ["framelex"]
CMD ["serve"]
