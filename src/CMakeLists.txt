function(surf_add_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE . ../include)
  target_include_directories(${name} SYSTEM PRIVATE ${SURF_INCLUDES})
  set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS */*.c */*.cpp rbf/*/*.c)
file(GLOB kernels CONFIGURE_DEPENDS simd/kernels/*.c)
file(GLOB pictures CONFIGURE_DEPENDS picture/*.c)
list(REMOVE_ITEM sources ${pictures})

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

# Ordinary archives, for the commands and the tests: each takes only what it calls.
add_library(surf_parts STATIC ${objects})
target_link_libraries(surf_parts PUBLIC ${SURF_LIBRARIES})
target_link_options(surf_parts INTERFACE LINKER:--as-needed)
target_include_directories(surf_parts INTERFACE ../include)

# surf_add_library(FILE SHARED_NAME STATIC_NAME PARTS EXPORTS LIBRARIES): an installed library,
# shared and static. The static one is a single object in which only EXPORTS are global, so that no
# inner name can clash with one of the program's.
find_program(SURF_GNU_LINKER NAMES ${_CMAKE_TOOLCHAIN_PREFIX}ld.bfd ld REQUIRED)
function(surf_add_library file shared_name static_name parts exports libraries)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${file}.o)
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${SURF_GNU_LINKER} -r --force-group-allocation --whole-archive $<TARGET_FILE:${parts}>
            --no-whole-archive $<TARGET_FILE:surf_parts> -o ${object}
    # The constants of C++ templates are "unique", which cannot be made local in one step.
    COMMAND ${CMAKE_OBJCOPY} --wildcard --weaken-symbol=_ZZ* --weaken-symbol=*fast_float* ${object}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=${exports} ${object}
    DEPENDS ${parts} surf_parts
    VERBATIM)
  add_custom_target(${file}-object DEPENDS ${object})

  add_library(${file}-shared SHARED ${object})
  target_link_libraries(${file}-shared PRIVATE ${libraries})
  target_link_options(${file}-shared PRIVATE LINKER:--as-needed)
  set_target_properties(${file}-shared PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH_USE_LINK_PATH ON)
  add_library(${file}-static STATIC ${object})
  target_link_libraries(${file}-static INTERFACE ${libraries})

  foreach(kind shared static)
    add_dependencies(${file}-${kind} ${file}-object)
    set_target_properties(${file}-${kind} PROPERTIES
      OUTPUT_NAME ${file} EXPORT_NAME ${${kind}_name} LINKER_LANGUAGE C)
    target_include_directories(${file}-${kind} INTERFACE
      $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    add_library(surf::${${kind}_name} ALIAS ${file}-${kind})
    install(TARGETS ${file}-${kind} EXPORT surf)
  endforeach()
endfunction()

surf_add_library(surf surf static surf_parts surf_* "${SURF_LIBRARIES}")

if(SURF_PICTURE)
  add_library(surf_picture_parts STATIC ${pictures})
  target_include_directories(surf_picture_parts PRIVATE .)
  target_include_directories(surf_picture_parts SYSTEM PRIVATE ${SURF_PNG_INCLUDE_DIRS})
  target_link_libraries(surf_picture_parts PUBLIC surf_parts ${SURF_PNG_LINK_LIBRARIES})
  surf_add_library(surf-picture picture picture_static surf_picture_parts surf_picture_*
                   "${SURF_PNG_LINK_LIBRARIES};${SURF_LIBRARIES}")
endif()
