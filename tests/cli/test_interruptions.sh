# Whatever stops a command in mid-write leaves the old file, and nothing beside it.
source "$SURF_SOURCE/tests/support/shell.sh"
mkdir out
is_whole() { [[ $(<out/old.obj) == old && $(ls -A out) == old.obj ]]; }
echo old >out/old.obj

set -m # or a background job would ignore Ctrl-C
for signal in INT TERM KILL; do
    supertorus --segments 1500,1500 -o out/old.obj &
    until [[ $(readlink /proc/$!/fd/* 2>/dev/null) == */out/* ]]; do kill -0 $!; done
    kill -s $signal $!
    if wait $! 2>/dev/null; then exit 1; fi
    is_whole
done
set +m

(
    trap '' XFSZ
    ulimit -f 4
    refused 1 "Cannot write" supertorus -o out/old.obj
    refused 1 "Cannot write" rbf-fit "$examples/projectile.csv" --effort quick -o out/old.obj
)
is_whole

# A reader that has had enough ends the command quietly; where that signal is ignored, it is an error.
{ env --default-signal=PIPE supertorus --segments 300,300 2>errors || true; } | head -c 1 >/dev/null
[[ ! -s errors ]]
{ env --ignore-signal=PIPE supertorus --segments 300,300 2>errors || true; } | head -c 1 >/dev/null
grep -q "Broken pipe" errors
if rbf-fit "$examples/projectile.csv" --effort quick >/dev/full 2>errors; then exit 1; fi
grep -q "No space left" errors
