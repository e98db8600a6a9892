include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/yoke-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/EmbedKernels.cmake")
