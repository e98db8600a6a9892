yoke_add_test(batch_test LIBRARIES yoke_runtime_fixture)
foreach(driver fake pocl oclgrind cuda)
  yoke_run_test(NAME batch.${driver} DRIVER ${driver} COMMAND batch_test)
endforeach()
