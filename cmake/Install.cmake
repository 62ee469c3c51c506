include(CMakePackageConfigHelpers)

install(DIRECTORY include/surf TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE README.md TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/surf)
install(EXPORT surf NAMESPACE surf:: FILE surfConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(surfConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/surfConfigVersion.cmake DESTINATION ${package_folder})

# Paths start from the .pc file, so the installed tree can be moved.
foreach(folder INCLUDEDIR LIBDIR)
  file(RELATIVE_PATH pc_${folder} ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
       ${CMAKE_INSTALL_FULL_${folder}})
endforeach()
list(JOIN SURF_LIBRARIES " " pc_libraries)
configure_file(cmake/surf.pc.in surf.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/surf.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
if(SURF_PICTURE)
  configure_file(cmake/surf-picture.pc.in surf-picture.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/surf-picture.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The libsurf maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
