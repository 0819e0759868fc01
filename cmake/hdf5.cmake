# Makes the target parallel_hdf5. A serial HDF5 has the same names, and often comes first.
include(CheckSymbolExists)
add_library(parallel_hdf5 INTERFACE)

foreach(module hdf5-openmpi hdf5)
  pkg_check_modules(${module} QUIET IMPORTED_TARGET ${module})
  if(${module}_FOUND)
    set(CMAKE_REQUIRED_INCLUDES ${${module}_INCLUDE_DIRS})
    check_symbol_exists(H5_HAVE_PARALLEL H5pubconf.h ${module}_IS_PARALLEL)
    unset(CMAKE_REQUIRED_INCLUDES)
    if(${module}_IS_PARALLEL)
      target_link_libraries(parallel_hdf5 INTERFACE PkgConfig::${module})
      return()
    endif()
    # So that the next attempt looks again.
    unset(${module}_FOUND CACHE)
    unset(${module}_IS_PARALLEL CACHE)
  endif()
endforeach()

# This asks h5pcc. A package file would be taken first, even a serial one.
set(HDF5_PREFER_PARALLEL ON)
set(HDF5_NO_FIND_PACKAGE_CONFIG_FILE ON)
find_package(HDF5 COMPONENTS C)
if(NOT HDF5_FOUND OR NOT HDF5_IS_PARALLEL)
  message(SEND_ERROR "No parallel HDF5 was found. Install one (Debian and Ubuntu: libhdf5-openmpi-dev), or put its "
                     "hdf5.pc on PKG_CONFIG_PATH or its h5pcc on PATH, and configure a new build folder.")
  list(APPEND missing_packages libhdf5-openmpi-dev)
  return()
endif()
target_link_libraries(parallel_hdf5 INTERFACE HDF5::HDF5)
