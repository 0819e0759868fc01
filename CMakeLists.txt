cmake_minimum_required(VERSION 3.20)
project(wavemote VERSION 0.1.0 LANGUAGES NONE
        DESCRIPTION "Simulates particles (SPH) and electromagnetic fields (FDTD)")

set(WAVEMOTE_BUILT_IN "" CACHE PATH "For a wheel: a build folder whose binaries it takes, in place of compiling")
if(WAVEMOTE_BUILT_IN)
  install(SCRIPT ${WAVEMOTE_BUILT_IN}/cmake_install.cmake COMPONENT python)
  return()
endif()

option(WAVEMOTE_STRICT "Treat compiler warnings as errors" OFF)
option(WAVEMOTE_TESTS "Build the tests" ON)
option(WAVEMOTE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(WAVEMOTE_FUZZ "Build the libFuzzer targets, which needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
include(cmake/dependencies.cmake)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# One file is C++, to call Clipper. The C compiler still links, so that its sanitizers find their libraries.
set(CMAKE_CXX_LINKER_PREFERENCE_PROPAGATES OFF)

# Contraction is off on the host too: time steps and initial states must not depend on the compiler.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>" -Wformat=2 -Wundef -Wvla)
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  # glibc's complex.h gives this to GCC alone.
  add_compile_options("-DCMPLX(x,y)=__builtin_complex((double)(x),(double)(y))")
endif()
if(WAVEMOTE_STRICT)
  add_compile_options(-Werror)
endif()
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  # Loops over an empty list add 0 to a null pointer. Both compilers allow that, and only Clang's check objects.
  list(APPEND sanitizers -fno-sanitize=pointer-overflow)
endif()
if(WAVEMOTE_SANITIZE)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
endif()

add_library(wavemote_dependencies INTERFACE)
target_include_directories(wavemote_dependencies INTERFACE ${CMAKE_SOURCE_DIR} ${TEXT_INCLUDE_DIRS})
target_compile_definitions(wavemote_dependencies INTERFACE _GNU_SOURCE CL_TARGET_OPENCL_VERSION=120
                                                           WM_VERSION="${PROJECT_VERSION}")
target_link_libraries(wavemote_dependencies INTERFACE OpenCL::OpenCL MPI::MPI_C parallel_hdf5 PkgConfig::YAML
                      PkgConfig::LAPACKE PkgConfig::PICTURES PkgConfig::CLIPPER PkgConfig::NLOPT GIF::GIF
                      ${TEXT_LINK_LIBRARIES} Threads::Threads resolv m)

# All the code, for the program, the shared library and the tests.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS engine/*.c engine/*.cpp integrators/*.c io/*.c app/*.c)
list(FILTER library_sources EXCLUDE REGEX "/app/main\\.c$")
add_library(wavemote_library STATIC ${library_sources})
set_target_properties(wavemote_library PROPERTIES OUTPUT_NAME wavemote POSITION_INDEPENDENT_CODE ON
                                                  C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
target_link_libraries(wavemote_library PUBLIC wavemote_dependencies)

# Adds the table wm_embedded_NAME to the target, with the files under the `folders` that match `pattern`.
function(embed target name folders pattern)
  list(TRANSFORM folders APPEND /${pattern} OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.c)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DROOTS=${folders}" -DPATTERN=${pattern} -DNAME=wm_embedded_${name} -DOUTPUT=${output} -P
            ${CMAKE_SOURCE_DIR}/cmake/embed_files.cmake
    DEPENDS ${files} ${CMAKE_SOURCE_DIR}/cmake/embed_files.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

embed(wavemote_library kernels ${CMAKE_SOURCE_DIR}/kernels *.cl)
embed(wavemote_library fonts ${WAVEMOTE_FONT_DIR} DejaVuSans.ttf)
embed(wavemote_library styles ${CMAKE_SOURCE_DIR}/io/report/page report.css)
embed(wavemote_library cases ${CMAKE_SOURCE_DIR}/cases *)
embed(wavemote_library benchmarks ${CMAKE_SOURCE_DIR}/benchmarks *.[hy]*)

add_executable(wavemote app/main.c)
target_link_libraries(wavemote PRIVATE wavemote_library)

add_library(wavemote_shared SHARED app/library/wavemote.c)
set_target_properties(wavemote_shared PROPERTIES OUTPUT_NAME wavemote EXPORT_NAME wavemote VERSION ${PROJECT_VERSION}
                                                 SOVERSION ${PROJECT_VERSION_MAJOR} PUBLIC_HEADER app/wavemote.h)
target_link_libraries(wavemote_shared PRIVATE wavemote_library PUBLIC MPI::MPI_C)
target_link_options(wavemote_shared PRIVATE LINKER:--as-needed)
target_include_directories(wavemote_shared INTERFACE $<BUILD_INTERFACE:${CMAKE_SOURCE_DIR}/app>)

include(cmake/install.cmake)
include(cmake/python.cmake)

if(WAVEMOTE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
