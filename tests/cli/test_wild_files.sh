# Public files as they were found, against readings made with other tools.
source "$SURF_SOURCE/tests/support/shell.sh"
wild=$SURF_DATA/wild
[[ -d $wild ]] || { echo "Skipped: there is no $wild."; exit 77; }

# reads FILE ROWS FIELDS COLUMN MEAN COUNT [OPTION...]
reads() {
  rbf-fit --check --json -q "$wild/$1" "${@:7}" | holds ".rows_read == $2 and (.columns | length) == $3 and
    (.columns[\"$4\"] | .count == $6 and (.mean / $5 - 1 | fabs) < 1e-9)"
}
reads aligned_auto_mpg.data 398 9 column_4 104.4693878 392
reads comment_lines_mtcars.tsv 32 12 mpg 20.090625 32
reads cr_only_na_babies.csv 1236 8 gestation 279.3385119 1223
reads latin1_footer_gdp.csv 189 7 2015 12590.9614 187 --encoding latin1
reads quoted_decimal_comma_beer.csv 365 7 "Temperatura Media (C)" 21.22635616 365 --decimal 7=point
reads r_rownames_advertising.csv 200 5 Sales 14.0225 200
reads semicolon_decimal_comma.txt 1704 6 lifeExp 59.47443937 1704
reads units_rows_wall.csv 864 5 T_int 17.94414352 864
reads utf16_diagnosis.data 120 8 column_1 38.72416667 120 --encoding utf-16
refused 1 "--encoding" rbf-fit --check "$wild/latin1_footer_gdp.csv"
refused 1 "--encoding" rbf-fit --check "$wild/utf16_diagnosis.data"
refused 1 "25.461 could have" rbf-fit --check "$wild/quoted_decimal_comma_beer.csv"
refused 1 "line 126" rbf-fit --check "$wild/title_line_forest_fires.csv"
