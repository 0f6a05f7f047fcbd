# cmake --install, and cpack for a .deb.
include(CMakePackageConfigHelpers)

install(TARGETS nnloop nnloop_shared EXPORT nnloop FILE_SET HEADERS)
if(MPI_C_FOUND)
  install(TARGETS nnloop_mpi DESTINATION ${CMAKE_INSTALL_LIBDIR}/nnloop)
endif()

install(EXPORT nnloop NAMESPACE nnloop:: FILE nnloop-config.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/nnloop)
write_basic_package_version_file(nnloop-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/nnloop-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/nnloop)

file(RELATIVE_PATH to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(cmake/nnloop.pc.in nnloop.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/nnloop.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The command writes these from its own tables.
add_custom_command(OUTPUT nnloop.1.gz nnloop.bash nnloop.schema.json DEPENDS nnloop
  COMMAND nnloop help --man >nnloop.1
  COMMAND gzip -9nf nnloop.1
  COMMAND nnloop help --bash >nnloop.bash
  COMMAND nnloop describe --schema >nnloop.schema.json)
add_custom_target(nnloop_help ALL DEPENDS nnloop.1.gz nnloop.bash nnloop.schema.json)
install(FILES ${PROJECT_BINARY_DIR}/nnloop.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/nnloop.bash RENAME nnloop
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${PROJECT_BINARY_DIR}/nnloop.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/nnloop)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs scenarios TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The nnloop project")
set(CPACK_PACKAGE_DESCRIPTION
    "It simulates plants, compares network controllers with PID and LQR, identifies\nmodels from logs, and exports controllers as C. With its library and headers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# dpkg-shlibdeps cannot see what is run or loaded later.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "make, gcc | c-compiler, zip")
if(matio_file MATCHES "libmatio\\.so\\.([0-9]+)")
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libmatio${CMAKE_MATCH_1}")
endif()
include(CPack)
