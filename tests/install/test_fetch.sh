# Another project fetches libsurf from a git URL, and builds it inside its own.
source "$SURF_SOURCE/tests/support/shell.sh"
git -C "$SURF_SOURCE" rev-parse HEAD >/dev/null 2>&1 || exit 77
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cd "$outside"
cp "$examples/fit.c" .
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(app C)
include(FetchContent)
FetchContent_Declare(surf GIT_REPOSITORY file://$SURF_SOURCE GIT_TAG $(git -C "$SURF_SOURCE" rev-parse HEAD))
FetchContent_MakeAvailable(surf)
add_executable(app fit.c)
target_link_libraries(app PRIVATE surf::surf m)
END
cmake -S . -B build -G Ninja >/dev/null
cmake --build build --target app >/dev/null
[[ $(build/app) == "$(example-fit)" ]]
