yoke_add_test(loader_test)
add_dependencies(loader_test fake_cuda)
yoke_run_test(NAME loader DRIVER pocl COMMAND loader_test)
