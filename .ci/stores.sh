# Source this file to get every object store of the `stores` profile on loopback: MinIO, Azurite and
# a model of Google Cloud Storage. It exports TIDELOG_S3_*, TIDELOG_AZURE_* and TIDELOG_GCS_*, and
# defines stop_stores, which the caller runs when it is done. Source it in the project's root.
# shellcheck shell=bash

free_port() {
  python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# Waits until a server that was started in the background answers anything at a URL.
await_server() {
  STORE_PIDS+=("$!")
  curl -s --noproxy '*' -o /dev/null --retry 120 --retry-delay 1 --retry-connrefused "$1" && return
  echo "Nothing answers at $1." >&2
  return 1
}

start_azurite() {
  local home="${XDG_CACHE_HOME:-$HOME/.cache}/tidelog/azurite-3.37.0" port
  [ -x "$home/node_modules/.bin/azurite-blob" ] ||
    npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$home" azurite@3.37.0 >&2 ||
    return 1
  port=$(free_port)
  export TIDELOG_AZURE_ENDPOINT="http://127.0.0.1:$port"
  TIDELOG_AZURE_KEY=$(printf tidelog-test-secret | base64)
  export TIDELOG_AZURE_KEY
  # With an address for its endpoint, the connector calls every account "null".
  export TIDELOG_AZURE_ROOT=abfs://tidelog@null.blob.core.windows.net
  AZURITE_ACCOUNTS="null:$TIDELOG_AZURE_KEY" "$home/node_modules/.bin/azurite-blob" --silent \
    --blobHost 127.0.0.1 --blobPort "$port" --inMemoryPersistence --disableTelemetry \
    --skipApiVersionCheck --loose >/dev/null </dev/null &
  await_server "$TIDELOG_AZURE_ENDPOINT" && create_container
}

# Signs the request as Azure's "Authorize with Shared Key" says.
create_container() {
  local date version=x-ms-version:2020-10-02 signature
  date="x-ms-date:$(LC_ALL=C date -u '+%a, %d %b %Y %T GMT')"
  signature=$(printf 'PUT\n\n\n\n\n\n\n\n\n\n\n\n%s\n%s\n/null/null/tidelog\nrestype:container' "$date" "$version" |
    openssl dgst -sha256 -hmac tidelog-test-secret -binary | base64)
  curl -fsS --noproxy '*' -X PUT -H "$date" -H "$version" -H "Authorization: SharedKey null:$signature" \
    "$TIDELOG_AZURE_ENDPOINT/null/tidelog?restype=container"
}

start_google_model() {
  local port
  port=$(free_port)
  export TIDELOG_GCS_ENDPOINT="http://127.0.0.1:$port"
  python3 .ci/google_storage.py "$port" >/dev/null </dev/null &
  await_server "$TIDELOG_GCS_ENDPOINT"
}

stop_stores() {
  stop_s3
  [ ${#STORE_PIDS[@]} -eq 0 ] || kill "${STORE_PIDS[@]}" 2>/dev/null || true
  STORE_PIDS=()
  unset TIDELOG_AZURE_ENDPOINT TIDELOG_GCS_ENDPOINT
}

STORE_PIDS=()
# shellcheck source=.ci/s3.sh
source .ci/s3.sh && start_google_model && start_azurite
