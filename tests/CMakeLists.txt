# Tests are found by name:
#   test_NAME.c        a CUnit program, run on one rank
#   test_NAME_ranks.c  a CUnit program, run on 1 to 4 ranks
#   validate_NAME.c    a long CUnit program, labelled `validation`
# A test also has its first folder as a label.
pkg_check_modules(CUNIT REQUIRED IMPORTED_TARGET cunit)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC wavemote_library PkgConfig::CUNIT)

# Tests run side by side, so no rank may keep a core to itself or spin while it waits.
set(test_environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
    WAVEMOTE_PROGRAM=${CMAKE_BINARY_DIR}/wavemote WAVEMOTE_SOURCE_DIR=${CMAKE_SOURCE_DIR}
    WAVEMOTE_RUSTICL=${CMAKE_BINARY_DIR}/mesa/libRusticlOpenCL.so.1)

string(MD5 build_key "${CMAKE_BINARY_DIR}")
string(SUBSTRING ${build_key} 0 8 build_key)

# Those of highest cost start first, so that no core idles at the end.
function(register test label cost)
  add_test(NAME ${test} COMMAND ${ARGN})
  # Side by side, one mpirun can remove the shared session folder just as another creates it.
  set(session OMPI_MCA_orte_top_session_dir=/tmp/wavemote-mpi-${build_key}-${test})
  set_tests_properties(${test} PROPERTIES ENVIRONMENT "${test_environment};${session}" SKIP_RETURN_CODE 77
                                          TIMEOUT 900 COST ${cost} LABELS "${label}")
  if(test MATCHES "^validate_")
    set_tests_properties(${test} PROPERTIES LABELS validation TIMEOUT 86400)
  else()
    # One host needs no network, and looking for one costs each mpirun a quarter of a second.
    set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=^ucx)
  endif()
endfunction()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS test_*.c validate_*.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  file(RELATIVE_PATH path ${CMAKE_CURRENT_SOURCE_DIR} ${source})
  string(REGEX REPLACE "/.*" "" folder ${path})
  # Runs of the program take most of the time, so their number stands for the cost.
  file(STRINGS ${source} runs REGEX "run_case|run_program|CHECK_SAME")
  list(LENGTH runs cost)
  if(name MATCHES "kills|same_bits|rusticl|kept_formats|calcs")
    math(EXPR cost "${cost} + 1000")
  endif()
  if(name MATCHES "_ranks$")
    foreach(ranks 1 2 3 4)
      register(${name}_${ranks} ${folder} ${ranks} ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:${name}>)
    endforeach()
  else()
    register(${name} ${folder} ${cost} $<TARGET_FILE:${name}>)
  endif()
  file(STRINGS ${source} long_tests REGEX "LONG_TEST")
  if(long_tests)
    string(REGEX REPLACE "^test_(.*)" "validate_\\1_long" long_name ${name})
    register(${long_name} ${folder} 0 $<TARGET_FILE:${name}> --long)
  endif()
endforeach()

# The tests of the readers run again with those under the sanitizers, which needs only a part to be built twice.
if(NOT WAVEMOTE_SANITIZE)
  set(reader_sources ${library_sources})
  list(FILTER reader_sources INCLUDE REGEX "/(engine/(util|numerics|expression|geometry|case|formula)|io/(files|csv|formats|case))/.*\\.c$")
  add_library(sanitized_readers OBJECT ${reader_sources})
  target_link_libraries(sanitized_readers PRIVATE wavemote_dependencies)
  target_compile_options(sanitized_readers PRIVATE -O0 -g1 ${sanitizers})
  target_link_options(sanitized_readers INTERFACE ${sanitizers})
  list(FILTER test_sources INCLUDE REGEX "/tests/(util|numerics|expression|fuzz|io/case|io/formats)/test_")
  foreach(source IN LISTS test_sources)
    get_filename_component(name ${source} NAME_WE)
    file(STRINGS ${source} runs REGEX "run_case|run_program|run_shell|CHECK_SAME|test_device")
    if(NOT runs)
      add_executable(sanitized_${name} ${source})
      target_compile_options(sanitized_${name} PRIVATE -O0)
      target_link_libraries(sanitized_${name} PRIVATE sanitized_readers test_support)
      register(sanitized_${name} sanitized 3 $<TARGET_FILE:sanitized_${name}>)
      set_target_properties(sanitized_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
  endforeach()
  # Or clang-tidy would check each of these files twice.
  set_target_properties(sanitized_readers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

set(python /usr/bin/python3 -B)
register(check_kernels oclgrind 2000 ${python} ${CMAKE_CURRENT_SOURCE_DIR}/kernels/check_kernels.py $<TARGET_FILE:wavemote>)

add_executable(watch_reader ${CMAKE_SOURCE_DIR}/scripts/keys/watch_reader.c)
target_link_libraries(watch_reader PRIVATE wavemote_library ${CMAKE_DL_LIBS})
register(describe_keys keys 500 ${python} ${CMAKE_SOURCE_DIR}/scripts/keys/describe_keys.py $<TARGET_FILE:watch_reader>)

# Each installs the Python package in a new environment. Only the last two compile the engine again.
set(in_environment ${python} ${CMAKE_CURRENT_SOURCE_DIR}/python/in_new_environment.py)
file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
file(GLOB python_validations CONFIGURE_DEPENDS python/validate_*.py)
list(FILTER python_validations EXCLUDE REGEX "gdsfactory\\.py$")
register(test_python python 600 ${in_environment} built ${CMAKE_BINARY_DIR} ${python_tests})
register(validate_python_gdsfactory python 0 ${in_environment} gdsfactory ${CMAKE_BINARY_DIR} -s
         ${CMAKE_CURRENT_SOURCE_DIR}/python/validate_python_gdsfactory.py)
register(validate_python_sdist python 0 ${in_environment} sdist ${CMAKE_BINARY_DIR} -s ${python_tests} ${python_validations})
register(validate_python_git python 0 ${in_environment} git ${CMAKE_BINARY_DIR} ${python_tests})

include(docs/recipes.cmake)

add_dependencies(test_install product)
# Here for the compiler's and clang-tidy's checks; test_install builds it as a user would.
add_executable(slosh ${CMAKE_SOURCE_DIR}/examples/library/slosh.c)
target_link_libraries(slosh PRIVATE wavemote_shared)

# Without WAVEMOTE_FUZZ the targets are only compiled.
if(WAVEMOTE_FUZZ)
  target_compile_options(sanitized_readers PRIVATE -O1 -fsanitize=fuzzer-no-link)
  target_compile_definitions(sanitized_readers PRIVATE WM_WORK_DIVISOR=32)
endif()
foreach(reader case expression calc csv index stl gdsii bed)
  if(WAVEMOTE_FUZZ)
    add_executable(fuzz_${reader} fuzz/target.c support/exercises.c support/calc_exercise.c)
    target_link_libraries(fuzz_${reader} PRIVATE sanitized_readers wavemote_library -fsanitize=fuzzer)
  else()
    add_library(fuzz_${reader} OBJECT fuzz/target.c)
    target_link_libraries(fuzz_${reader} PRIVATE wavemote_dependencies)
  endif()
  target_compile_definitions(fuzz_${reader} PRIVATE EXERCISE=exercise_${reader})
endforeach()
