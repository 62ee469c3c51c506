# Draws the ratios in the first table of docs/performance.md, on a logarithmic scale:
#     awk -f tests/bench/chart.awk docs/performance.md > docs/images/speed.svg
function place(ratio) { return 400 + 62 * log(ratio) }
function text(x, y, anchor, words) {
    gsub(/[`*]/, "", words)
    printf "<text x='%.0f' y='%d' text-anchor='%s'>%s</text>\n", x, y, anchor, words
}
BEGIN { FS = " *[|] *" }
count > 0 && NF == 0 { exit }
$6 ~ /^[0-9.]+x$/ { works[++count] = $2; ratios[count] = $6 + 0 }
END {
    height = 17 * count + 56
    printf "<svg xmlns='http://www.w3.org/2000/svg' width='820' height='%d' font-family='sans-serif' font-size='12'>\n", height
    print "<rect width='100%' height='100%' fill='white'/>"
    text(place(10), 16, "middle", "Times as fast as the peer")
    for (i = split("1 2 5 10 20 50 100 200", marks, " "); i > 0; i--) {
        printf "<path d='M%.0f 40V%d' stroke='#%s'/>\n", place(marks[i]), height - 8, i <= 2 ? "888" : "ddd"
        text(place(marks[i]), 34, "middle", marks[i] "x")
    }
    for (i = 1; i <= count; i++) {
        y = 34 + 17 * i
        printf "<path d='M%.0f %dH%.1f' stroke='#%s' stroke-width='11'/>\n", place(1), y, place(ratios[i]), ratios[i] < 2 ? "d08a2e" : "2e6c9e"
        text(360, y + 4, "end", works[i])
        text(place(ratios[i] < 1 ? 1 : ratios[i]) + 5, y + 4, "start", ratios[i] "x")
    }
    print "</svg>"
}
