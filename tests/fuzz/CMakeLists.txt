# Each NAME_fuzz.cpp is a libFuzzer target (see scripts/fuzz.sh). Here it runs on seeds/NAME/ and on a fixed
# series of mutations, with any compiler.

add_library(yoke_fuzz_main STATIC seeded_main.cpp)

file(GLOB targets CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS targets)
  cmake_path(GET source STEM target)
  string(REGEX REPLACE "_fuzz$" "" name ${target})
  file(STRINGS ${source} needs_cli REGEX "^// sources: cli/")
  if(needs_cli AND NOT TARGET yoke_cli_parsers)
    continue()
  endif()
  add_executable(${target} ${source})
  if(needs_cli)
    target_link_libraries(${target} PRIVATE yoke_fuzz_main yoke_cli_parsers)
  else()
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(${target} PRIVATE yoke_fuzz_main yoke::yoke)
  endif()
  yoke_run_test(NAME fuzz.${name} COMMAND ${target} tests/fuzz/seeds/${name} 10000)
endforeach()
