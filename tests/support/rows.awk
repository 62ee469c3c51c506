# A table of `rows` rows with row numbers, a category, missing values and a quoted line break.
BEGIN {
    srand(1)
    print "id,u,v,kind,remark,y"
    for (i = 1; i <= rows; i++) {
        u = rand(); v = rand(); kind = i < rows - 50 ? i % 3 : 3
        printf "%d,%.6f,%s,k%d,\"row\n%d, %d\",%.6f\n", i, u, i % 997 ? sprintf("%.6f", v) : "NA",
            kind, i, i, sin(4 * u) + v * kind + rand() / 10
    }
    print "Total,,,,,12345"
}
