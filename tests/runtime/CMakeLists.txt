add_library(yoke_runtime_fixture STATIC harness/fixture.cpp)
target_include_directories(yoke_runtime_fixture PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(yoke_runtime_fixture PUBLIC yoke_test_support yoke_driver_control)

find_package(rapidcheck REQUIRED)
yoke_add_test(runtime_test LIBRARIES yoke_runtime_fixture rapidcheck)
foreach(driver fake pocl oclgrind cuda)
  yoke_run_test(NAME runtime.${driver} DRIVER ${driver} COMMAND runtime_test)
endforeach()
