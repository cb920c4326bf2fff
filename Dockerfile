# An image for a sidecar or for kubectl debug. Make the file first:
#   dotnet publish src/TokenSigningBench -r linux-x64 -o dist && docker build -t tsb .
FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates libssl3 && rm -rf /var/lib/apt/lists/*
COPY dist/tsb /usr/local/bin/tsb

# The file unpacks its native libraries once, and the user below has no home.
ENV DOTNET_BUNDLE_EXTRACT_BASE_DIR=/tmp/tsb

# The user and group of Microsoft's ASP.NET images. Only the server's own user and root may attach to it.
USER 1654:1654
WORKDIR /tmp
CMD ["sleep", "infinity"]
