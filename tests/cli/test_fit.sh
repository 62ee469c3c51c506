source "$SURF_SOURCE/tests/support/shell.sh"
data=$examples/projectile.csv

rbf-fit "$data" -o m.surf --test "$data" --json | holds '
  .rows == 300 and .rows_dropped == 0 and .targets == ["distance"] and (.inputs | length) == 4 and
  .columns.angle.min >= 5 and .train_rmse < .validation_rmse and .validation_rmse < 1 and
  (.test_rmse - .train_rmse | fabs) < 1e-3 and .warnings == []'
rbf-fit "$data" --centers 9 --json 2>notes | holds '.centers == 9 and (.warnings | length) == 1'
grep -q "No model will be saved" notes

# Options are obeyed, from standard input too, and an epsilon turns the scaling off.
given=(--centers 20 --kernel matern52 --epsilon 0.25 --ridge 0.5 --degree -1 --target 5,ANGLE)
rbf-fit - "${given[@]}" -o given.surf --json <"$data" | holds '
  .kernel == "matern52" and .epsilon == 0.25 and .ridge == 0.5 and .degree == -1 and
  .scale == "none" and .targets == ["distance", "angle"]'
rbf-fit "$data" "${given[@]}" -o - | cmp - given.surf
rbf-fit "$data" --centers "$examples/throws.csv" -q --json | holds '.centers == 3'

cp m.surf old.surf
sed '200s/,[^,]*$/,oops/' "$data" >bad.csv
refused 1 'bad.csv, line 200, column 5 (distance): "oops"' rbf-fit bad.csv -o m.surf
cmp m.surf old.surf
refused 1 "Cannot open nowhere.csv" rbf-fit nowhere.csv
refused 1 "Cannot write no/folder.surf" rbf-fit "$data" -o no/folder.surf
refused 2 "is also an input" rbf-fit bad.csv -o ./bad.csv
refused 2 'no column "range"' rbf-fit "$data" --target range
refused 2 "--kernel must be" rbf-fit "$data" --kernel bell
refused 2 "--epsilon must be" rbf-fit "$data" --epsilon 0
refused 2 "--ridge must be" rbf-fit "$data" --ridge 1,5
refused 2 "--centers must be" rbf-fit "$data" --centers -3
refused 2 "--power needs" rbf-fit "$data" --power 2
refused 2 "no option --colour" rbf-fit "$data" --colour
refused 2 "A file is missing" rbf-fit

for command in rbf-fit rbf-predict supertorus; do
  [[ $($command --help) == *"Example: $command"* && $($command --version) == *"instruction set"* ]]
done
