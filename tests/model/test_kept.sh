# Model files of each kind, as released versions wrote them, must go on giving the same answers.
# Each NAME.csv holds the predictions of NAME.surf, and then its inputs. Never remake these files.
source "$SURF_SOURCE/tests/support/shell.sh"
for model in "$SURF_SOURCE"/tests/model/kept/*.surf; do
    rbf-predict "$model" "${model%.surf}.csv" -q | paste -d, - "${model%.surf}.csv" | awk -F, '
        $1 != $2 && !($1 + 0 != 0 && ($1 - $2) ^ 2 < 1e-16 * $1 ^ 2) { print; bad = 1 } END { exit bad || NR < 5 }'
    rbf-predict "$model" --describe --json | holds '.inputs | length > 0'
done
