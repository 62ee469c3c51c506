function(surf_add_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE . ../include)
  target_include_directories(${name} SYSTEM PRIVATE ${SURF_INCLUDES})
  set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS */*.c */*.cpp)
file(GLOB kernels CONFIGURE_DEPENDS simd/kernels/*.c)

surf_add_objects(surf_objects ${sources})
target_link_libraries(surf_objects PRIVATE OpenMP::OpenMP_C)
list(GET BLAS_LIBRARIES 0 blas_file)
cmake_path(GET blas_file FILENAME blas_name)
target_compile_definitions(surf_objects PRIVATE SURF_VERSION="${PROJECT_VERSION}"
                                                SURF_BLAS_NAME="${blas_name}")

set(variants plain)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND variants avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND variants neon)
endif()
set(SURF_VARIANTS ${variants} PARENT_SCOPE)
set(avx2_flags -mavx2 -mfma)
set(avx512_flags -mavx512f -mfma)
foreach(variant IN LISTS variants)
  surf_add_objects(surf_${variant} ${kernels})
  target_compile_options(surf_${variant} PRIVATE ${${variant}_flags})
  target_compile_definitions(surf_${variant} PRIVATE SIMD_${variant} SIMD_NAME="${variant}")
endforeach()

# An ordinary archive, for the commands and the tests: each takes only what it calls.
add_library(surf_parts STATIC ${objects})
target_link_libraries(surf_parts PUBLIC ${SURF_LIBRARIES})
target_link_options(surf_parts INTERFACE LINKER:--as-needed)

add_library(surf SHARED ${objects})
target_link_libraries(surf PRIVATE ${SURF_LIBRARIES})
target_link_options(surf PRIVATE LINKER:--as-needed
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(surf PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                      INSTALL_RPATH_USE_LINK_PATH ON)

# The installed archive is one object in which only the surf_ names are global, so that no inner
# name can clash with one of the program's.
find_program(SURF_GNU_LINKER NAMES ${_CMAKE_TOOLCHAIN_PREFIX}ld.bfd ld REQUIRED)
add_custom_command(
  OUTPUT surf.o
  COMMAND ${SURF_GNU_LINKER} -r --force-group-allocation --whole-archive $<TARGET_FILE:surf_parts>
          -o surf.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard --weaken-symbol=_Z* surf.o # C++ constants are "unique"
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=surf_* surf.o
  DEPENDS surf_parts
  VERBATIM)
add_library(surf_static STATIC ${CMAKE_CURRENT_BINARY_DIR}/surf.o)
target_link_libraries(surf_static INTERFACE ${SURF_LIBRARIES})
set_target_properties(surf_static PROPERTIES OUTPUT_NAME surf EXPORT_NAME static LINKER_LANGUAGE C)

foreach(library surf surf_static surf_parts)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
add_library(surf::surf ALIAS surf)
add_library(surf::static ALIAS surf_static)
