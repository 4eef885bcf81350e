# What .ci/run and .ci/long share. Source it in the project's root.
# shellcheck shell=bash

# Starts a part of the run, with the minutes and seconds since the script began.
section() {
  printf '== [%d:%02d] %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$1"
}

# Installs the Debian packages of the programs that are missing. Each is NAME, or PROGRAM:PACKAGE.
install_missing() {
  local name missing=()
  for name in "$@"; do
    command -v "${name%:*}" >/dev/null || missing+=("${name#*:}")
  done
  if [ ${#missing[@]} -gt 0 ]; then
    apt-get update -qq
    apt-get install -y -qq "${missing[@]}" >/dev/null
  fi
}

# Puts promtool on PATH. Debian's package is only unpacked, since installing it starts a server.
use_promtool() {
  local home=${XDG_CACHE_HOME:-$HOME/.cache}/tidelog/promtool
  command -v promtool >/dev/null && return
  if [ ! -x "$home/usr/bin/promtool" ]; then
    mkdir -p "$home"
    apt-get update -qq
    (cd "$home" && apt-get download -qq prometheus && dpkg -x prometheus_*.deb . && rm prometheus_*.deb)
  fi
  PATH=$PATH:$home/usr/bin
}

# Prints the home of a JDK 25, which it installs if there is none.
jdk25() {
  local home=${JAVA25_HOME:-$(find /usr/lib/jvm -maxdepth 1 -type d -name '*25*' | head -n 1)}
  if [ -z "$home" ]; then
    home=${XDG_CACHE_HOME:-$HOME/.cache}/tidelog/jdk25/lib/jvm
    [ -x "$home/bin/java" ] ||
      micromamba create -y -q -p "${home%/lib/jvm}" -c conda-forge openjdk=25 >&2 || return 1
  fi
  echo "$home"
}

# Fails if Surefire skipped a test in a folder's modules, or ran none.
require_no_skips() {
  local suites
  suites=$(find "$1" -path '*/surefire-reports/TEST-*.xml' -exec grep -h '<testsuite ' {} + || true)
  if [ -z "$suites" ]; then
    echo "No test ran in $1." >&2
    return 1
  elif grep -v 'skipped="0"' <<<"$suites"; then
    echo "The test suites above skipped tests." >&2
    return 1
  fi
}
