# From the repository's root: docker build -f deploy/Dockerfile -t dnim .
FROM rust:1.100-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo install --locked --path . --root /out

FROM debian:bookworm-slim
COPY --from=build /out/bin/dnim /usr/local/bin/
RUN useradd --system --uid 10001 dnim && install -d -o dnim -m 700 /data
USER dnim
WORKDIR /data
VOLUME /data
ENTRYPOINT ["dnim"]
