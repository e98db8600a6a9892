# How a folder under tests/ makes its programs and registers their runs.

enable_testing()
if(CMAKE_CROSSCOMPILING AND NOT TARGET GTest::gtest_main)
  set(YOKE_GTEST_SOURCE /usr/src/googletest CACHE PATH "GoogleTest's source, to build for another platform")
  set(INSTALL_GTEST OFF)
  add_subdirectory(${YOKE_GTEST_SOURCE} googletest EXCLUDE_FROM_ALL)
  foreach(target IN ITEMS gtest gtest_main)
    target_compile_options(${target} PRIVATE -w)
    set_target_properties(${target} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/googletest)
  endforeach()
elseif(NOT TARGET GTest::gtest_main)
  find_package(GTest REQUIRED)
endif()
find_program(YOKE_PYTHON python3 REQUIRED HINTS /usr/bin DOC "A Python that has NumPy")

# yoke_add_test(NAME [SOURCES file...] [LIBRARIES target...])
# A GoogleTest program from SOURCES, by default every .cpp in the folder. It may include internal headers.
function(yoke_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  if(NOT arg_SOURCES)
    file(GLOB arg_SOURCES CONFIGURE_DEPENDS *.cpp)
  endif()
  add_executable(${name} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/generated/src)
  target_link_libraries(${name} PRIVATE
    ${arg_LIBRARIES} yoke::yoke yoke_test_support GTest::gtest_main ${CMAKE_DL_LIBS})
endfunction()

# yoke_run_test(NAME name [DRIVER fake|pocl|oclgrind|cuda] COMMAND program [argument...] [ENVIRONMENT NAME=value...])
# One CTest entry, run from the repository's root with caches of its own. DRIVER sets up the driver and
# YOKE_DEVICE; the `cuda` entries are skipped on a machine with no NVIDIA driver.
function(yoke_run_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;DRIVER" "COMMAND;ENVIRONMENT")
  list(POP_FRONT arg_COMMAND program)
  if(TARGET ${program})
    set(program ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${program}>)
  endif()
  if(NOT arg_DRIVER)
    set(arg_DRIVER any)
  endif()
  if(arg_DRIVER STREQUAL oclgrind AND CMAKE_CXX_FLAGS_DEBUG MATCHES sanitize=thread)
    set(program sh -c "echo 'skipped: Oclgrind orders events through plain variables, unseen by ThreadSanitizer' && exit 77")
  endif()
  add_test(NAME ${arg_NAME} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/with-driver.sh ${arg_DRIVER} env ${arg_ENVIRONMENT} ${program} ${arg_COMMAND})
  set_tests_properties(${arg_NAME} PROPERTIES
    TIMEOUT 600 SKIP_RETURN_CODE 77 LABELS ${arg_DRIVER}
    ENVIRONMENT "YOKE_TEST_BIN=${PROJECT_BINARY_DIR}/bin;CUDA_PATH=${YOKE_CUDA_ROOT}")
endfunction()
