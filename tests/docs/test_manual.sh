# Runs the sh blocks of each page in order, and then its C programs; and follows its links.
source "$SURF_SOURCE/tests/support/shell.sh"
ln -s "$examples" examples
blocks() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$2"; }

for page in "$SURF_SOURCE"/README.md "$SURF_SOURCE"/docs/*.md; do
    blocks sh "$page" >commands.sh
    bash -e commands.sh >output 2>&1 || { echo "FAILED: $page"; tail output; exit 1; }
    blocks c "$page" >app.c
    if [[ -s app.c ]]; then
        cc -std=c11 -Wall -Werror -I"$SURF_SOURCE/include" app.c -o app -L"$SURF_BUILD/src" -lsurf -Wl,-rpath,"$SURF_BUILD/src"
        ./app >/dev/null
    fi
    for link in $(grep -o '](\([^):#]*\)[)#]' "$page" | sed 's/^](//; s/.$//'); do
        [[ -e $(dirname "$page")/$link ]] || { echo "FAILED: $page links to $link"; exit 1; }
    done
done

# Every option of every command is in the manual.
for command in rbf-fit rbf-predict rbf-mesh sfn-fit flow-fit supertorus supertorus-fit; do
    for option in $("$command" --help | grep -o '^  \(-., \)\?--[a-z-]*' | grep -o -- '--.*'); do
        grep -qr -- "$option" "$SURF_SOURCE"/docs/*.md || { echo "FAILED: $command $option"; exit 1; }
    done
done
