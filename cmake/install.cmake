# What `cmake --install` and the Debian package hold. The target `product` builds it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Installs what `wavemote reference TOPIC` prints.
function(install_reference topic file destination)
  set(output ${CMAKE_BINARY_DIR}/reference/${file})
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_BINARY_DIR}/reference
    COMMAND wavemote reference ${topic} > ${output}
    DEPENDS wavemote)
  install(FILES ${output} DESTINATION ${destination})
  set(references ${references} ${output} PARENT_SCOPE)
endfunction()

install_reference(man wavemote.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_reference(bash wavemote ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
add_custom_target(product ALL DEPENDS ${references} wavemote_shared)

# On a cluster, MPI and HDF5 are seldom where the loader looks.
set_target_properties(wavemote wavemote_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS wavemote)
install(TARGETS wavemote_shared EXPORT wavemote INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES docs/case.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/wavemote)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md CITATION.cff DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs benchmarks cases examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN *.out EXCLUDE)
# The program holds the DejaVu font, whose licence has to go with it.
install(FILES /usr/share/doc/fonts-dejavu-core/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME dejavu-licence
        OPTIONAL)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wavemote)
write_basic_package_version_file(wavemote-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT wavemote NAMESPACE wavemote:: FILE wavemote-targets.cmake DESTINATION ${package_folder})
install(FILES cmake/wavemote-config.cmake ${CMAKE_BINARY_DIR}/wavemote-config-version.cmake
        DESTINATION ${package_folder})

# Paths are relative to the file, since the prefix can be chosen as late as `cmake --install`.
file(RELATIVE_PATH pkg_config_includes ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_includes)
string(JOIN " " mpi_includes ${mpi_includes})
string(JOIN " " mpi_libraries ${MPI_C_LIBRARIES})
configure_file(cmake/wavemote.pc.in wavemote.pc @ONLY)
install(FILES ${CMAKE_BINARY_DIR}/wavemote.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "Wavemote maintainers")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Runs YAML case files on any OpenCL device and any number of MPI ranks.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# Nothing links to a driver or to mpirun, so dpkg-shlibdeps cannot find them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd, openmpi-bin")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libopenmpi-dev, pkg-config")
include(CPack)
