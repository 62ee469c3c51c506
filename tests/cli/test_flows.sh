source "$SURF_SOURCE/tests/support/shell.sh"

# Two planted units, with the rows in the order of the destinations.
awk 'BEGIN { n = 30; print "from,to,size,km,total,trips"
    for (i = 0; i < n; i++) { x[i] = 100 * rand(); y[i] = 100 * rand(); size[i] = exp(3 * rand()) }
    for (pass = 0; pass < 2; pass++) for (j = 0; j < n; j++) for (i = 0; i < n; i++) if (i != j) {
        km = sqrt((x[i] - x[j]) ^ 2 + (y[i] - y[j]) ^ 2)
        net = 0.99 * size[j] ^ 0.5 * km ^ -2 + 0.01 * size[j] ^ 1.5 * km ^ -1
        if (pass == 0) sum[i] += net
        else printf "t%d,t%d,%.15g,%.15g,%d,%.15g\n", i, j, size[j], km, 100 + i, (100 + i) * net / sum[i] } }' >trips.csv
pairs=(--origin from --destination to --inputs size,km)
for loss in poisson squares; do
    flow-fit trips.csv "${pairs[@]}" --loss $loss -o trips.surf --json | holds '.units == 2 and
        ([.exponents[0][0] - 0.5, .exponents[0][1] + 2, .exponents[1][0] - 1.5, .exponents[1][1] + 1,
          .gammas[0] - 0.99, (.gammas | add) - 1] | all(fabs < 1e-4)) and .train_arv < 1e-10'
done
rbf-predict trips.surf trips.csv --totals total --keep from,total | awk -F, '
    NR > 1 { sum[$2] += $1; total[$2] = $3 } END { for (i in sum) if ((sum[i] / total[i] - 1) ^ 2 > 1e-24) exit 1 }'
rbf-predict trips.surf trips.csv | awk 'NR > 1 { sum += $1 } END { exit (sum - 30) ^ 2 > 1e-20 }'
rbf-predict trips.surf trips.csv --score --json | holds '.srmse < 1e-5'
flow-fit trips.csv --origin from --destination to --inputs total,km --constrain destination --units 1 -q --json |
    holds '.totals_by == "to"'

refused 1 '"total" is constant for each origin' flow-fit trips.csv --origin from --destination to --inputs total,km
refused 1 "from t1 and to t0" flow-fit <(sed 2p trips.csv) "${pairs[@]}"
refused 1 'line 3: "km" is 0' flow-fit <(awk -F, -v OFS=, 'NR == 3 { $4 = 0 } 1' trips.csv) "${pairs[@]}"
refused 1 "--totals must be the same" rbf-predict trips.surf trips.csv --totals km
refused 2 "--origin and --destination" flow-fit trips.csv
