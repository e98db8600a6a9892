# Each way of consuming yoke builds and runs saxpy outside the checkout.
if(NOT YOKE_INSTALL OR NOT TARGET yoke_cli OR CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS_DEBUG MATCHES sanitize)
  return()
endif()

foreach(way IN ITEMS static shared subproject cpack)
  yoke_run_test(NAME package.${way} DRIVER pocl COMMAND tests/packages/consume.sh ${way} ${PROJECT_BINARY_DIR})
endforeach()
# These two build the library again, so they start first.
set_tests_properties(package.shared package.subproject PROPERTIES COST 1000)
