if(NOT TARGET yoke_cli OR CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(driver IN ITEMS pocl cuda)
  yoke_run_test(NAME cli.${driver} DRIVER ${driver} COMMAND ${YOKE_PYTHON} -B -m unittest discover -v -s tests/cli)
endforeach()
