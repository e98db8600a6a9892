yoke_add_test(libraries_test)
yoke_run_test(NAME libraries COMMAND libraries_test --gtest_filter=-*OnGpu*)
yoke_run_test(NAME libraries_cuda DRIVER cuda COMMAND libraries_test --gtest_filter=*OnGpu*)
