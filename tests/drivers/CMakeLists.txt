# Drivers for tests and benchmarks; README.md says how to use each.

function(yoke_add_driver name)
  add_library(${name} SHARED ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_link_libraries(${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  if(WIN32)
    target_link_options(${name} PRIVATE -static LINKER:--exclude-libs,ALL)
  else()
    # Their threads and state outlive a dlclose, and their own calls must not reach another driver.
    target_link_options(${name} PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
  endif()
endfunction()

find_package(Threads REQUIRED)

file(GLOB fake_sources CONFIGURE_DEPENDS fake_cuda/*.cpp)
yoke_add_driver(fake_cuda ${fake_sources})
target_link_libraries(fake_cuda PRIVATE yoke_cuda_headers)
set_target_properties(fake_cuda PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_library(yoke_driver_control STATIC control.cpp dynamic.cpp)
target_include_directories(yoke_driver_control PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(yoke_driver_control PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(yoke_driver_control fake_cuda)

if(NOT WIN32)
  yoke_add_driver(null_cuda null/cuda.cpp null/cuda_silent.cpp)
  target_link_libraries(null_cuda PRIVATE yoke_cuda_headers)
  yoke_add_driver(null_opencl null/opencl.cpp null/opencl_silent.cpp)
  target_link_libraries(null_opencl PRIVATE yoke_opencl_headers)
  # These declare the vendors' names with other signatures, so they cannot share a file with the headers.
  set_source_files_properties(null/cuda_silent.cpp null/opencl_silent.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

  yoke_add_driver(opencl_shim shims/opencl.cpp dynamic.cpp)
  target_link_libraries(opencl_shim PRIVATE yoke_opencl_headers)

  file(STRINGS shims/cuda_11_8_symbols.txt symbols)
  list(TRANSFORM symbols REPLACE ".+" "YOKE_FORWARD(\\0)")
  list(JOIN symbols "\n" forwards)
  file(CONFIGURE OUTPUT cuda_11_8_symbols.inc CONTENT "${forwards}\n")
  yoke_add_driver(cuda_11_8_shim shims/cuda_11_8.cpp)
  target_include_directories(cuda_11_8_shim PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endif()

add_executable(fake_cuda_test fake_cuda_test.cpp)
target_link_libraries(fake_cuda_test PRIVATE fake_cuda yoke_driver_control yoke_cuda_headers GTest::gtest_main)
yoke_run_test(NAME fake_cuda DRIVER fake COMMAND fake_cuda_test)
