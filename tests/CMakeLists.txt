add_library(yoke_test_support STATIC support/support.cpp)
target_include_directories(yoke_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(yoke_test_support PUBLIC yoke::yoke GTest::gtest)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
if(CMAKE_CROSSCOMPILING)
  # The others need a compiler for kernels, or libraries that only the host has.
  list(FILTER suites INCLUDE REGEX "/(abi|bindings|core|cu|drivers|loader|structs)/CMakeLists.txt$")
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
