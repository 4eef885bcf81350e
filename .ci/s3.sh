# Source this file to get two S3 servers on loopback, with different credentials, for the tests of
# the `stores` profile. It exports TIDELOG_S3_* and TIDELOG_STANDBY_S3_*, and defines stop_s3, which
# the caller runs when it is done.
# shellcheck shell=bash

# Starts one server, given the prefix of its variables and its access key.
start_minio() {
  local home="${XDG_CACHE_HOME:-$HOME/.cache}/tidelog/minio" folder=$S3_FOLDER/$2 minio address
  if ! minio=$(command -v minio); then
    minio="$home/bin/minio"
    [ -x "$minio" ] || micromamba create -y -q -p "$home" -c conda-forge minio-server >&2 || return 1
  fi
  address=127.0.0.1:$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
  export "$1_ENDPOINT=http://$address" "$1_BUCKET=tidelog" "$1_ACCESS_KEY=$2" "$1_SECRET_KEY=$2-secret"

  mkdir -p "$folder/data/tidelog"
  MINIO_UPDATE=off MINIO_BROWSER=off MINIO_CALLHOME_ENABLE=off \
    MINIO_ROOT_USER="$2" MINIO_ROOT_PASSWORD="$2-secret" \
    "$minio" server --quiet --address "$address" --certs-dir "$folder/certs" \
    "$folder/data" >"$folder/log" 2>&1 </dev/null &
  S3_PIDS+=("$!")

  for _ in $(seq 300); do
    curl -fs --noproxy '*' -o /dev/null "http://$address/minio/health/cluster" && return 0
    kill -0 "$!" 2>/dev/null || break
    sleep 0.2
  done
  echo "MinIO did not start:" >&2
  cat "$folder/log" >&2
  stop_s3
  return 1
}

stop_s3() {
  [ -n "${S3_FOLDER:-}" ] || return 0
  kill "${S3_PIDS[@]}" 2>/dev/null || true
  wait "${S3_PIDS[@]}" 2>/dev/null || true
  rm -rf "$S3_FOLDER"
  unset S3_FOLDER TIDELOG_S3_ENDPOINT TIDELOG_STANDBY_S3_ENDPOINT
}

export AWS_EC2_METADATA_DISABLED=true
S3_FOLDER=$(mktemp -d)
S3_PIDS=()
start_minio TIDELOG_S3 tidelog-test && start_minio TIDELOG_STANDBY_S3 tidelog-standby
