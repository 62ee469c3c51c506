source "$SURF_SOURCE/tests/support/shell.sh"
awk 'BEGIN { print "leaf size,age,hue,kind"; for (i = 0; i < 200; i++) { u = rand(); v = 50 * rand()
    print u "," v "," (i % 3 ? "dark red" : "blue") "," (u < .4 ? "if" : v > 30 && i % 3 ? "01" : "x y") } }' >plants.csv

# Whatever is printed reads back as the same model.
for options in "" "--shape triangle --rule-weights precision" "--shape trapezoid --rule-weights fitted" \
    "--shape gaussian --rule-weights coverage" --bayes; do
    sfn-fit plants.csv $options -o learned.surf >plants.rules
    sfn-fit --from plants.rules -o typed.surf >/dev/null
    rbf-predict learned.surf plants.csv --score --json | holds '.accuracy > 0.85'
    rbf-predict typed.surf plants.csv | cmp - <(rbf-predict learned.surf plants.csv)
done
sfn-fit plants.csv --rules 1 -q --json | holds '.rule_count == 1 and (.rules[1] | startswith("ELSE"))'
sfn-fit plants.csv --density --inputs 1,2 -o density.surf >/dev/null
[[ $(rbf-predict density.surf plants.csv | sed 1!d) == log_density_predicted ]]
refused 2 "needs data" sfn-fit
refused 1 "line 1" sfn-fit --from plants.csv

# Naive Bayes by hand: means 1 and 5, variances 1 and 4, and priors 1/3 and 2/3.
printf '%s\n' x,c 0,a 2,a 3,b 7,b 3,b 7,b >six.csv
sfn-fit six.csv --bayes --rules 1 -o six.surf >/dev/null
printf 'x\n2\n' | rbf-predict six.surf --probabilities |
    awk -F, 'NR == 2 { exit ($2 - 1 / (1 + exp(1 / 2 - 9 / 8))) ^ 2 > 1e-14 }'
