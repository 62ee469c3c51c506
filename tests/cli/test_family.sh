source "$SURF_SOURCE/tests/support/shell.sh"
data=$examples/projectile.csv

# Labels come back as they were written.
awk 'BEGIN { print "u,v,kind"; for (i = 0; i < 90; i++)
  printf "%g,%g,%s\n", i / 90, i * 37 % 90 / 90, i < 30 ? "01" : i < 60 ? "2.50" : "7" }' >kinds.csv
rbf-fit kinds.csv --classify -o kinds.surf --test kinds.csv --plot kinds.svg --json | holds '
  .train_accuracy == 1 and .test_accuracy == 1 and .validation_accuracy > 0.9 and
  .confusion["01"]["7"] == 0 and (.confusion["2.50"] | add) == 30'
rbf-predict kinds.surf kinds.csv | tail -n +2 | cmp - <(tail -n +2 kinds.csv | cut -d, -f3)
[[ $(rbf-predict kinds.surf kinds.csv --probabilities | sed 1!d) == kind_predicted,p_01,p_2.50,p_7 ]]
rbf-predict kinds.surf kinds.csv --score --json | holds '.accuracy == 1'
sed 's/2\.50$/2/' kinds.csv | rbf-fit - -q --json | holds '.warnings[1] | contains("--classify")'

# A forecast continues the training series, or another.
awk 'BEGIN { print "level"; for (t = 0; t < 200; t++) printf "%.12f\n", sin(t / 3) }' >wave.csv
rbf-fit wave.csv --lags 1-2 -o wave.surf --json | holds '
  .rows == 198 and .inputs == ["level[t-1]", "level[t-2]"] and .validation_rmse < 1e-3'
continues() {
  awk -v t="$1" 'NR > 1 { miss += ($1 - sin((t + NR - 2) / 3)) ^ 2 } END { exit !(NR == 6 && miss < 1e-4) }'
}
rbf-predict wave.surf --forecast 5 | continues 200
head -n 51 wave.csv | rbf-predict wave.surf - --forecast 5 | continues 50

# A plane has its own slopes on a grid, and the plot keeps its names as text.
awk 'BEGIN { print "a<b,c&d,h"; for (i = 0; i < 40; i++)
  print i * 7 % 11 "," i * 5 % 13 "," 2 * (i * 7 % 11) - 3 * (i * 5 % 13) }' >plane.csv
rbf-fit plane.csv --interpolate --kernel cubic -o plane.surf --plot plane.svg --json | holds '
  .smoothing == 0 and .centers == 40 and .largest_residual < 1e-9'
xmllint --noout plane.svg kinds.svg
[[ $(xmllint --xpath "count(//*[text()='a<b'])" plane.svg) == 1 ]]
rbf-predict plane.surf --grid 3,2 --bounds 0,4,1,2 --gradient >grid.csv
[[ $(sed 1!d grid.csv) == "h_predicted,dh/da<b,dh/dc&d,a<b,c&d" ]]
awk -F, 'NR > 1 { miss += ($1 - 2 * $4 + 3 * $5) ^ 2 + ($2 - 2) ^ 2 + ($3 + 3) ^ 2 }
  END { exit !(NR == 7 && $4 == 4 && $5 == 2 && miss < 1e-12) }' grid.csv
rbf-predict plane.surf --grid 2,2 --bounds 0,99,0,1 2>&1 >/dev/null | grep -q "2 of 4 rows lie far"

rbf-fit "$data" --network normalized-local-linear --widths local --centers 8 --weights 4 \
  -o local.surf --json | holds '.network == "normalized-local-linear" and (.inputs | length) == 3'
[[ $(rbf-predict local.surf "$data" --uncertainty | sed 1!d) == distance_predicted,distance_sd ]]

refused 2 "changes sign" rbf-fit "$data" --network normalized --kernel cubic
refused 2 "always trained" rbf-fit "$data" --network sigmoid --kernel cubic
refused 2 "--lags must" rbf-fit wave.csv --lags 0
refused 2 "--interpolate is" rbf-fit "$data" --interpolate --smoothing 1
refused 2 "--forecast needs" rbf-predict plane.surf --forecast 2
refused 2 "--grid needs" rbf-predict plane.surf --grid 5
refused 2 "--probabilities needs" rbf-predict plane.surf plane.csv --probabilities
refused 2 "no --uncertainty" rbf-predict plane.surf plane.csv --uncertainty
