cmake_minimum_required(VERSION 3.18)
project(wavemote VERSION 0.1.0 LANGUAGES C)

option(WAVEMOTE_STRICT "Treat compiler warnings as errors" OFF)
option(WAVEMOTE_TESTS "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)
pkg_search_module(HDF5 REQUIRED IMPORTED_TARGET hdf5-openmpi hdf5)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(LAPACKE REQUIRED IMPORTED_TARGET lapacke)
pkg_check_modules(PICTURES REQUIRED IMPORTED_TARGET libpng stb)
find_package(GIF 5.1 REQUIRED)
find_path(WAVEMOTE_FONT_DIR DejaVuSans.ttf REQUIRED DOC "The folder of the font that pictures use"
          PATHS /usr/share/fonts /usr/local/share/fonts PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF)

# Contraction is off on the host too: time steps and initial states must not depend on the compiler.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef -Wvla)
if(WAVEMOTE_STRICT)
  add_compile_options(-Werror)
endif()

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS kernels/*.cl)
set(embedded_kernels ${CMAKE_BINARY_DIR}/embedded_kernels.c)
add_custom_command(
  OUTPUT ${embedded_kernels}
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_SOURCE_DIR}/kernels -DPATTERN=*.cl -DNAME=wm_embedded_kernels
          -DOUTPUT=${embedded_kernels} -P ${CMAKE_SOURCE_DIR}/cmake/embed_files.cmake
  DEPENDS ${kernel_files} cmake/embed_files.cmake
  VERBATIM)

set(embedded_fonts ${CMAKE_BINARY_DIR}/embedded_fonts.c)
add_custom_command(
  OUTPUT ${embedded_fonts}
  COMMAND ${CMAKE_COMMAND} -DROOT=${WAVEMOTE_FONT_DIR} -DPATTERN=DejaVuSans.ttf -DNAME=wm_embedded_fonts
          -DOUTPUT=${embedded_fonts} -P ${CMAKE_SOURCE_DIR}/cmake/embed_files.cmake
  DEPENDS ${WAVEMOTE_FONT_DIR}/DejaVuSans.ttf cmake/embed_files.cmake
  VERBATIM)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS engine/*.c integrators/*.c io/*.c app/*.c)
list(FILTER library_sources EXCLUDE REGEX "/app/main\\.c$")
add_library(wavemote_library STATIC ${library_sources} ${embedded_fonts} ${embedded_kernels})
set_target_properties(wavemote_library PROPERTIES OUTPUT_NAME wavemote)
target_include_directories(wavemote_library PUBLIC ${CMAKE_SOURCE_DIR})
target_compile_definitions(wavemote_library PUBLIC _GNU_SOURCE CL_TARGET_OPENCL_VERSION=120
                                                   WM_VERSION="${PROJECT_VERSION}")
target_link_libraries(wavemote_library PUBLIC OpenCL::OpenCL MPI::MPI_C PkgConfig::HDF5 PkgConfig::YAML
                                              PkgConfig::LAPACKE PkgConfig::PICTURES GIF::GIF Threads::Threads m)

set(embedded_styles ${CMAKE_BINARY_DIR}/embedded_styles.c)
add_custom_command(
  OUTPUT ${embedded_styles}
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_SOURCE_DIR}/io/report -DPATTERN=report.css -DNAME=wm_embedded_styles
          -DOUTPUT=${embedded_styles} -P ${CMAKE_SOURCE_DIR}/cmake/embed_files.cmake
  DEPENDS io/report/report.css cmake/embed_files.cmake
  VERBATIM)
target_sources(wavemote_library PRIVATE ${embedded_styles})

if(EXISTS ${CMAKE_SOURCE_DIR}/app/main.c)
  add_executable(wavemote app/main.c)
  target_link_libraries(wavemote PRIVATE wavemote_library)
endif()

# `wavemote new` starts from the examples.
file(GLOB_RECURSE case_files CONFIGURE_DEPENDS cases/*)
set(embedded_cases ${CMAKE_BINARY_DIR}/embedded_cases.c)
add_custom_command(
  OUTPUT ${embedded_cases}
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_SOURCE_DIR}/cases -DPATTERN=* -DNAME=wm_embedded_cases
          -DOUTPUT=${embedded_cases} -P ${CMAKE_SOURCE_DIR}/cmake/embed_files.cmake
  DEPENDS ${case_files} cmake/embed_files.cmake
  VERBATIM)
target_sources(wavemote_library PRIVATE ${embedded_cases})

if(WAVEMOTE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
