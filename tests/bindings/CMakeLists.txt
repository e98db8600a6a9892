yoke_add_test(bindings_test LIBRARIES yoke_driver_control)
add_dependencies(bindings_test fake_cuda)
yoke_run_test(NAME bindings DRIVER fake COMMAND bindings_test --gtest_filter=-OpenCl*
  ENVIRONMENT YOKE_OPENCL_LIBRARY=no-such-library)
yoke_run_test(NAME bindings_pocl DRIVER pocl COMMAND bindings_test --gtest_filter=OpenCl*)
yoke_run_test(NAME bindings_cuda DRIVER cuda COMMAND bindings_test --gtest_filter=Cuda*)
