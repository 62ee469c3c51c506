source "$SURF_SOURCE/tests/support/shell.sh"

awk -F, -v OFS=, 'NR == 1 {print "ball", $0; next} {print (NR % 3 ? "steel" : "cork"), $0}' \
  "$examples/projectile.csv" >clean.csv
rbf-fit clean.csv --centers 20 -o clean.surf >/dev/null

# A German spreadsheet's file, packed and piped, gives the same model.
{ printf 'Throws;;;;;\r\n'; sed 's/,/;/g; s/\./,/g; s/$/\r/' clean.csv; } >german.csv
gzip <german.csv | rbf-fit - --centers 20 -o german.surf --json -q | holds '.warnings[0] | test("line 1")'
cmp clean.surf german.surf
rbf-predict -q clean.surf german.csv | cmp - <(rbf-predict clean.surf clean.csv)

printf 'drag\theight\tangle\tspeed\tBALL\n0,01\t2\t30\t20\tCORK\n0,01\t2\t30\t20\t=lead\n' >new.tsv
rbf-predict clean.surf new.tsv --keep ball >out.csv 2>notes
[[ $(sed -n 2p out.csv) == [23]?.*,CORK && $(sed -n 3p out.csv) == ",'=lead" ]]
grep -q 'has not seen in 1 row, the first "=lead" on line 3' notes

rbf-fit --check german.csv --json -q | holds '
  .delimiter == ";" and .rows == 300 and .columns.ball.categories == ["cork", "steel"] and
  .columns.speed.count == 300 and .columns.drag.max < 0.041'
printf 'x;y\n1,234;2\n5;-9\n6;7\n' >doubt.csv
refused 1 "--decimal 1=point or --decimal 1=comma" rbf-fit --check doubt.csv
rbf-fit --check doubt.csv --decimal x=point --na -9 --json -q | holds '.columns.x.max == 1234 and .rows_dropped == 1'
refused 2 "--decimal must be" rbf-fit doubt.csv --decimal dot
refused 2 "--delimiter must be" rbf-fit doubt.csv --delimiter ab
