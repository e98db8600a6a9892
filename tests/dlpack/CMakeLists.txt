yoke_add_test(dlpack_test)
foreach(driver IN ITEMS fake pocl cuda)
  yoke_run_test(NAME dlpack.${driver} DRIVER ${driver} COMMAND dlpack_test)
endforeach()
