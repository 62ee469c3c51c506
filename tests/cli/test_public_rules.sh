# Ten folds of three public sets, and two public tables of flows.
source "$SURF_SOURCE/tests/support/shell.sh"
[[ -d $SURF_DATA ]] || exit 77

# reaches SET PERCENT OPTION...
reaches() {
    for fold in {0..9}; do
        awk -v fold="$fold" '/\?|,,|NA/ { next } n++ == 0 { print >"train.csv"; print >"test.csv"; next }
            { print >((n - 2) % 10 == fold ? "test.csv" : "train.csv") }' "$SURF_DATA/classification/$1.csv"
        sfn-fit train.csv --test test.csv "${@:3}" -q --json
    done | jq -s . | holds "(map(.test_accuracy * .test_rows) | add) / (map(.test_rows) | add) >= $2 / 100
        and all(.rule_count <= 8)"
}
reaches iris 95
reaches wine 93
reaches wisconsin 95
reaches iris 95 --shape trapezoid
reaches wine 96 --shape trapezoid
reaches wisconsin 96 --shape trapezoid

flows() {
    flow-fit "$SURF_DATA/flows/$1.csv" --origin origin --destination destination \
        --inputs destination_population,distance "${@:2}" -q --json
}
near() { holds "[.exponents[0][0] - $1, .exponents[0][1] - $2] | all(fabs < 1e-4)"; }
flows kansas --units 1 | near 1.020837 -3.844898
flows paris --units 1 | near 0.723544 -0.991503
flows kansas --units 1 --loss squares | near 1.23419 -3.65562
flows paris --units 1 --loss squares | near 0.62716 -0.84858
flows kansas --units 3 --loss squares | holds '.train_arv <= 0.02875 * 1.001'
flows paris --units 3 --loss squares | holds '.train_arv <= 0.4285 * 1.001'
