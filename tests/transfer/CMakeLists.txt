yoke_add_test(transfer_test LIBRARIES yoke_runtime_fixture)
foreach(driver fake pocl oclgrind cuda)
  yoke_run_test(NAME transfer.${driver} DRIVER ${driver} COMMAND transfer_test)
endforeach()
