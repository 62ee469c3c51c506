source "$SURF_SOURCE/tests/support/shell.sh"

supertorus >torus.obj
[[ $(grep -c '^v ' torus.obj) == 2048 && $(grep -c '^vn ' torus.obj) == 2048 ]]
[[ $(grep -c '^f [0-9]*//[0-9]* ' torus.obj) == 4096 && $(head -1 torus.obj) == "v 4 0 0" ]]

supertorus -a 4 -s 0.1 -t 3 --scale 1,2,3 --segments 8,12 -o shape.obj
grep -qx "v 0 -10 0" shape.obj
grep -qx "v -4 0 3" shape.obj
[[ $(grep -c '^v ' shape.obj) == 96 && $(grep -c -w -E -- '-0( |$)|nan|inf' shape.obj) == 0 ]]

refused 2 "The radius -a" supertorus -a 0.5
refused 2 "-s must be a finite number" supertorus -s nan
refused 2 "--scale must be positive" supertorus --scale -1
refused 2 "--segments" supertorus --segments 3,8
refused 2 "too large" supertorus --segments 1000000,1000000 -o vast.obj
[[ ! -e vast.obj ]]
