# The library: a C++20 compiler and CMake are all that it needs.

file(GLOB_RECURSE yoke_sources CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/src/*.cpp ${PROJECT_SOURCE_DIR}/generated/src/*.cpp)
add_library(yoke ${yoke_sources})
add_library(yoke::yoke ALIAS yoke)

find_package(Threads REQUIRED)
target_link_libraries(yoke PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_features(yoke PUBLIC cxx_std_20)
target_include_directories(yoke
  PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/generated/include>
  PRIVATE src generated/src)
set_target_properties(yoke PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
if(BUILD_SHARED_LIBS)
  target_compile_definitions(yoke PUBLIC YOKE_SHARED PRIVATE YOKE_BUILDING)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/BuiltinHeaders.cmake)
