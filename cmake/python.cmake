# The compiled half of the Python package, which only `--component python` installs. pyproject.toml adds the rest.
set(in_wheel DESTINATION wavemote_native COMPONENT python EXCLUDE_FROM_ALL)
# The mpirun on the PATH may be another MPI's.
file(CONFIGURE OUTPUT mpirun.txt CONTENT "${MPIEXEC_EXECUTABLE}\n")
install(TARGETS wavemote RUNTIME ${in_wheel})
install(TARGETS wavemote_shared LIBRARY ${in_wheel} NAMELINK_SKIP PUBLIC_HEADER ${in_wheel})
install(FILES python/wavemote_native/__init__.py python/wavemote_native/py.typed ${CMAKE_BINARY_DIR}/mpirun.txt
        ${in_wheel})
install(FILES /usr/share/doc/fonts-dejavu-core/copyright RENAME dejavu-licence OPTIONAL ${in_wheel})
