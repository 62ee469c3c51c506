source "$SURF_SOURCE/tests/support/shell.sh"
mkdir cache
export TMPDIR=$PWD/cache
given=(--centers 40 --kernel gaussian --epsilon 1 --ridge 1e-6 --quiet)
awk -v rows=150000 -f "$SURF_SOURCE/tests/support/rows.awk" >rows.csv

rbf-fit rows.csv "${given[@]}" -o held.surf >/dev/null
gzip -1 <rows.csv | rbf-fit - "${given[@]}" --memory 1M -o streamed.surf --json |
    holds '.rows_kept == "on disk" and .rows_dropped == 150 and .inputs == ["u", "v", "kind"]'
cmp held.surf streamed.surf
rbf-predict held.surf rows.csv --keep remark --gradient -q -o held.csv
rbf-predict held.surf rows.csv --keep remark --gradient -q --memory 1M | cmp - held.csv
[[ -z $(ls -A cache) ]]

(
    trap '' XFSZ
    ulimit -f 100
    refused 1 "set TMPDIR" rbf-fit rows.csv --memory 1M
)
refused 1 "GB of memory" rbf-fit rows.csv --centers all
refused 2 "such as 500M" rbf-fit rows.csv --memory lots

# 400,000 queries on 6,000 centers would be 19 GB as a matrix.
awk 'BEGIN { for (i = 0; i < 400000; i++) print rand() "," rand() "," i % 7 / 7 }' >sites.csv
rbf-fit sites.csv --rows 6000 --smoothing 1 --kernel linear -q -o sites.surf >/dev/null
/usr/bin/time -f %M -o peak rbf-predict sites.surf sites.csv -o answers.csv
(($(<peak) < 200000))
