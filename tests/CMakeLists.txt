# Tests are found by name:
#   test_NAME.c        a CUnit program, run on one rank
#   test_NAME_ranks.c  a CUnit program, run on 1 to 4 ranks
#   validate_NAME.c    a long CUnit program, labelled `validation`
pkg_check_modules(CUNIT REQUIRED IMPORTED_TARGET cunit)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC wavemote_library PkgConfig::CUNIT)

set(test_environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    WAVEMOTE_PROGRAM=${CMAKE_BINARY_DIR}/wavemote WAVEMOTE_SOURCE_DIR=${CMAKE_SOURCE_DIR})

string(MD5 build_key "${CMAKE_BINARY_DIR}")
string(SUBSTRING ${build_key} 0 8 build_key)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS test_*.c validate_*.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  if(name MATCHES "_ranks$")
    set(tests "")
    foreach(ranks 1 2 3 4)
      add_test(NAME ${name}_${ranks} COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:${name}>)
      list(APPEND tests ${name}_${ranks})
    endforeach()
  else()
    add_test(NAME ${name} COMMAND ${name})
    set(tests ${name})
  endif()
  foreach(test IN LISTS tests)
    # Side by side, one mpirun can remove the shared session folder just as another creates it.
    set(session OMPI_MCA_orte_top_session_dir=/tmp/wavemote-mpi-${build_key}-${test})
    set_tests_properties(${test} PROPERTIES ENVIRONMENT "${test_environment};${session}" SKIP_RETURN_CODE 77
                                            TIMEOUT 900)
  endforeach()
  if(name MATCHES "^validate_")
    set_tests_properties(${tests} PROPERTIES LABELS validation TIMEOUT 86400)
  endif()
endforeach()
