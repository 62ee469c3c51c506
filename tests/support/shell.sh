# Sourced by the shell tests, which CTest starts in a folder of their own.
set -Eeuo pipefail
trap 'echo "FAILED at ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR
PATH=$SURF_BUILD/bin:$PATH
examples=$SURF_SOURCE/examples
[[ $PWD == "$SURF_BUILD"/* ]]
find . -mindepth 1 -delete

# refused STATUS WORDS COMMAND...: the command fails with one sentence that holds WORDS, and no output.
refused() {
  local status=0
  "${@:3}" --quiet >refused.out 2>refused.err || status=$?
  if [[ $status != "$1" || -s refused.out || $(wc -l <refused.err) != 1 ]] ||
    ! grep -qF -- "$2" refused.err; then
    echo "FAILED: '${*:3}' should exit with $1 and say '$2'; it gave $status and:" >&2
    cat refused.out refused.err >&2
    exit 1
  fi
}

# holds FILTER: the jq filter is true of the JSON on standard input.
holds() {
  local json
  json=$(cat)
  [[ $(jq "$1" <<<"$json") == true ]] || { echo "FAILED: $1 of $json" >&2; return 1; }
}
