# ADMesh and assimp read what supertorus writes.
source "$SURF_SOURCE/tests/support/shell.sh"
command -v admesh assimp >/dev/null || { echo "Skipped: this needs admesh and assimp."; exit 77; }

# solid STL VOLUME: one closed part with nothing to repair, of this volume to 1%.
solid() {
  admesh "$1" >report
  grep -q 'Number of parts *: *1 ' report
  grep -q 'Total disconnected facets *: *0  *0$' report
  [[ $(grep -c -E '^(Degenerate facets|Edges fixed|Facets (removed|added)|Backwards edges) *: *0$' report) == 5 ]]
  # Where a converter stored a bad face normal, ADMesh turns every face over and back again.
  awk '/^Number of facets/ {n = $5} /^Facets reversed/ {exit $4 % (2 * n) != 0}' report
  sed -n 's/.*Volume *: *//p' report | holds ". / $2 - 1 | fabs < 0.01"
}

while read -r shape; do
  volume=$(supertorus $shape --info --json | jq .volume)
  supertorus $shape --up y -o direct.stl
  solid direct.stl "$volume"
  for file in "mesh.obj --uv --quads" "mesh.ply --uv --quads" "bare.ply --no-normals" "mesh.glb --uv" "bare.glb --no-normals"; do
    supertorus $shape -o $file
    assimp export "${file%% *}" converted.stl -fstlb -tri >/dev/null
    solid converted.stl "$volume"
  done
done <<'END'
-s 0.1 -t 0.1
-a 3 -b 2 -s 3 -t 3 --tolerance 0.001
-a 3 -b 2 -s 2 -t 0.5 --sweep 90 --legs 2
-s 6 --segments 512,64
--size 200,150,12 --wall 20 -s 0.3 -t 0.1 --tolerance 0.05
END
