source "$SURF_SOURCE/tests/support/shell.sh"
data=$examples/projectile.csv
rbf-fit "$data" -o m.surf >/dev/null

# The first throw, integrated numerically, goes 31.07 m.
rbf-predict m.surf "$examples/throws.csv" >plain.csv
[[ $(head -1 plain.csv) == distance_predicted && $(wc -l <plain.csv) == 4 ]]
sed -n 2p plain.csv | holds '. - 31.07 | fabs < 0.6'

# Inputs are found by name among other columns, or by position where there are no names.
awk -F, -v OFS=, '{print $4, "note " NR, $2, $3, $1}' "$examples/throws.csv" | rbf-predict m.surf |
  cmp - plain.csv
tail -n +2 "$examples/throws.csv" | rbf-predict m.surf - | cmp - plain.csv
tail -n +2 "$data" | rbf-predict m.surf | cmp - <(rbf-predict m.surf "$data")
printf '1,2,3\n' >narrow.csv
refused 1 "go by position" rbf-predict m.surf narrow.csv
cut -d, -f1-3 "$data" >short.csv
refused 1 'no column "drag"' rbf-predict m.surf short.csv -o out.csv
[[ ! -e out.csv ]]

# A row that cannot be predicted keeps its place, and kept cells stay as they were written.
printf 'speed,angle,height,drag,tag\n20,,2,0.01,007\n20,30,2,0.01,"a, ""b"""\n' >gaps.csv
[[ $(rbf-predict -q m.surf gaps.csv | sed -n 2p) == '""' ]]
rbf-predict -q m.surf gaps.csv --keep tag |
  cmp - <(printf 'distance_predicted,tag\n,007\n%s,"a, ""b"""\n' "$(sed -n 2p plain.csv)")

rbf-predict m.surf "$data" --score --json | holds '.rows_scored == 300 and .rmse < 0.5 and .r2 > 0.99'
rbf-predict m.surf --describe --json | holds '.inputs[3] == "drag" and .centers > 0'
head -c 900 m.surf >cut.surf
refused 1 "cut.surf is damaged" rbf-predict cut.surf "$data"
refused 1 "is not a libsurf model" rbf-predict "$data" m.surf
refused 2 "--json cannot share" rbf-predict m.surf "$data" --json
refused 1 "No space left" rbf-predict m.surf "$data" -o /dev/full
