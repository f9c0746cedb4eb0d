# From the root of the checkout:
#   docker build -f server/deploy/Dockerfile -t foothold-server .
#   docker run -p 7777:7777/udp -v foothold:/var/lib/foothold foothold-server
FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
        gcc g++ libc6-dev make pkg-config libassimp-dev libcglm-dev libcjson-dev libenet-dev \
        libmicrohttpd-dev librecast-dev libsodium-dev libssl-dev libwslay-dev zlib1g-dev
COPY . /source
RUN make -C /source -j"$(nproc)" install-server DESTDIR=/out PREFIX=/usr

FROM debian:12-slim
RUN apt-get update && apt-get install -y --no-install-recommends \
        libassimp5 libcjson1 libenet7 libmicrohttpd12 librecast1 libsodium23 libssl3 libwslay1 zlib1g \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o 10001 -g 10001 -m 0700 /var/lib/foothold
COPY --from=build /out/usr/bin/ /usr/bin/

# A container is reached only through the ports that it publishes.
ENV FOOTHOLD_BIND=0.0.0.0 \
    FOOTHOLD_ADMIN_SOCKET=/tmp/admin.sock \
    XDG_STATE_HOME=/var/lib
USER 10001:10001
WORKDIR /var/lib/foothold
EXPOSE 7777/udp
HEALTHCHECK --interval=30s --timeout=5s CMD ["foothold", "admin", "status"]
ENTRYPOINT ["foothold-server"]
