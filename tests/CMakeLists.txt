set(SURF_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
    "Public data sets for the tests; those that need them are skipped without")
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC . ../src)
target_include_directories(test_support SYSTEM PUBLIC ${SURF_INCLUDES})
target_link_libraries(test_support PUBLIC surf_picture_parts PkgConfig::CMOCKA)

# Each test runs in a folder of its own. The exit status 77 is a skip.
function(surf_add_test name environment)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/run/${name})
  file(MAKE_DIRECTORY ${folder})
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${folder})
  set_tests_properties(${name} PROPERTIES
    SKIP_RETURN_CODE 77
    ENVIRONMENT "SURF_DATA=${SURF_DATA};SURF_SOURCE=${PROJECT_SOURCE_DIR};OMP_WAIT_POLICY=passive;${environment}")
endfunction()

# Without libFuzzer, a fuzz target replays the inputs in the folder of its name.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/fuzz_*.c)
foreach(source IN LISTS fuzzers)
  string(REGEX REPLACE ".*/fuzz_(.*)\\.c$" "\\1" name ${source})
  add_executable(fuzz-${name} ${source} fuzz/target.c)
  target_link_libraries(fuzz-${name} PRIVATE test_support)
  if(SURF_FUZZ)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz-${name} PRIVATE fuzz/replay.c)
    file(GLOB inputs CONFIGURE_DEPENDS fuzz/${name}/*)
    surf_add_test(fuzz/${name} "" fuzz-${name} ${inputs})
  endif()
endforeach()
if(SURF_FUZZ)
  return()
endif()

# These reach the vector kernels, and run once for each instruction set.
set(for_each_variant "^(simd/.*|model/predict|model/networks|rbf/least_squares|rbf/kmeans|rbf/sigmoids|supertoroid/points|supertoroid/queries)$")

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source IN LISTS tests)
  string(REGEX REPLACE "test_(.*)\\.c$" "\\1" name ${source})
  string(REPLACE "/" "-" program test-${name})
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE test_support)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  if(name MATCHES "${for_each_variant}")
    foreach(variant IN LISTS SURF_VARIANTS)
      surf_add_test(${name}.${variant} SURF_ISA=${variant} ${program})
    endforeach()
  else()
    surf_add_test(${name} "" ${program})
  endif()
endforeach()

target_link_options(test-whole-allocations PRIVATE LINKER:--wrap=calloc,--wrap=realloc,--wrap=free)

file(GLOB examples CONFIGURE_DEPENDS ../examples/*.c)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(example-${name} ${source})
  target_link_libraries(example-${name} PRIVATE surf::surf m)
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.sh)
if(SURF_SANITIZE)
  list(FILTER scripts EXCLUDE REGEX "^(install|docs)/")
endif()
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "test_(.*)\\.sh$" "\\1" name ${script})
  surf_add_test(${name} SURF_BUILD=${PROJECT_BINARY_DIR} bash ${CMAKE_CURRENT_SOURCE_DIR}/${script})
endforeach()

add_executable(time-api bench/time_api.c)
target_link_libraries(time-api PRIVATE surf_commands)
add_executable(count-searches bench/count_searches.c)
target_link_libraries(count-searches PRIVATE test_support)
