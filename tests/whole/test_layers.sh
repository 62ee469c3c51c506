# A folder of src/ includes only those above it in the table of docs/architecture.md, and the commands
# include none.
source "$SURF_SOURCE/tests/support/shell.sh"
cd "$SURF_SOURCE"
allowed=
for folder in $(sed -n 's#^| `\([a-z]*\)/` .*#\1#p' docs/architecture.md); do
    allowed+="|$folder"
    if grep -r '#include "' "src/$folder" | grep -vE "#include \"(${allowed#|})/"; then exit 1; fi
done
[[ $(tr '|' '\n' <<<"${allowed#|}" | sort) == $(cd src && ls -d -- */ | tr -d / | sort) ]]
if grep -r '#include "' tools | grep -v '"common/'; then exit 1; fi
