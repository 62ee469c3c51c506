file(GLOB common CONFIGURE_DEPENDS common/*.c)
add_library(surf_commands STATIC ${common})
target_include_directories(surf_commands PUBLIC .)
target_link_libraries(surf_commands PUBLIC surf_picture_parts)

# The library is linked in, so the commands run from any prefix.
foreach(name rbf-fit rbf-predict supertorus)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE surf_commands)
  set_target_properties(${name} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${name})
endforeach()
