# For find_package(wavemote), which gives the target wavemote::wavemote. The project must enable C.
include(CMakeFindDependencyMacro)
find_dependency(MPI COMPONENTS C)
include(${CMAKE_CURRENT_LIST_DIR}/wavemote-targets.cmake)
