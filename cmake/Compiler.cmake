# Settings for all of libsurf's own code. None of them reach programs that use it.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(
  -ffp-contract=off -fno-math-errno -fno-semantic-interposition
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wformat=2 -Wundef -Wvla
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes;-Wwrite-strings>"
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>"
  "$<$<BOOL:${SURF_STRICT}>:-Werror>")

# A project that includes libsurf and sets no build type still gets fast kernels.
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O3)
endif()

if(SURF_FUZZ)
  add_compile_definitions(FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
endif()
if(SURF_SANITIZE)
  add_compile_options(-fsanitize=${SURF_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${SURF_SANITIZE})
endif()
