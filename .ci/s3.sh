# Source this file to get an S3 server on loopback for the tests of the `stores` profile.
# It exports TIDELOG_S3_*, and defines stop_s3, which the caller runs when it is done.
# shellcheck shell=bash

start_s3() {
  local home="${XDG_CACHE_HOME:-$HOME/.cache}/tidelog/minio" minio port
  if ! minio=$(command -v minio); then
    minio="$home/bin/minio"
    [ -x "$minio" ] || micromamba create -y -q -p "$home" -c conda-forge minio-server >&2 || return 1
  fi
  port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')

  export AWS_EC2_METADATA_DISABLED=true
  export TIDELOG_S3_ENDPOINT="http://127.0.0.1:$port"
  export TIDELOG_S3_BUCKET=tidelog
  export TIDELOG_S3_ACCESS_KEY=tidelog-test
  export TIDELOG_S3_SECRET_KEY=tidelog-test-secret

  S3_FOLDER=$(mktemp -d)
  mkdir -p "$S3_FOLDER/data/$TIDELOG_S3_BUCKET"
  MINIO_UPDATE=off MINIO_BROWSER=off MINIO_CALLHOME_ENABLE=off \
    MINIO_ROOT_USER="$TIDELOG_S3_ACCESS_KEY" MINIO_ROOT_PASSWORD="$TIDELOG_S3_SECRET_KEY" \
    "$minio" server --quiet --address "127.0.0.1:$port" --certs-dir "$S3_FOLDER/certs" \
    "$S3_FOLDER/data" >"$S3_FOLDER/log" 2>&1 </dev/null &
  S3_PID=$!

  for _ in $(seq 300); do
    curl -fs --noproxy '*' -o /dev/null "$TIDELOG_S3_ENDPOINT/minio/health/cluster" && return 0
    kill -0 "$S3_PID" 2>/dev/null || break
    sleep 0.2
  done
  echo "MinIO did not start:" >&2
  cat "$S3_FOLDER/log" >&2
  stop_s3
  return 1
}

stop_s3() {
  [ -n "${S3_PID:-}" ] || return 0
  kill "$S3_PID" 2>/dev/null || true
  wait "$S3_PID" 2>/dev/null || true
  rm -rf "$S3_FOLDER"
  unset S3_PID TIDELOG_S3_ENDPOINT
}

start_s3
