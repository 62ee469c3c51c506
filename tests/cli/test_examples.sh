source "$SURF_SOURCE/tests/support/shell.sh"

[[ $(example-fit) == "predicted 0.126, true 0.126" ]]
[[ $(example-frame) == "P(0, 0) = (4, 0, 0); wrote 4096 triangles" ]]
supertorus -a 3 -b 2 -s 0.3 -t 0.3 | cmp - frame.obj
