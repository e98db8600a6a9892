# Puts the headers that yoke hands to the kernel compilers into the library, as strings.

set(yoke_builtin_text "#include \"runtime/source/embedded.hpp\"\n\nnamespace yoke::detail {\n")
foreach(header include/yoke/kernel.h src/runtime/cuda/probe.cuh src/runtime/cuda/stdint.cuh)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header})
  file(READ ${PROJECT_SOURCE_DIR}/${header} content)
  get_filename_component(name ${header} NAME)
  string(MAKE_C_IDENTIFIER embedded_${name} name)
  string(APPEND yoke_builtin_text "const char* const ${name} = R\"yoke(${content})yoke\";\n")
endforeach()
string(APPEND yoke_builtin_text "}\n")

# The copy changes only with its text, so that configuring again rebuilds nothing.
file(WRITE ${PROJECT_BINARY_DIR}/builtin_headers.in "${yoke_builtin_text}")
configure_file(${PROJECT_BINARY_DIR}/builtin_headers.in ${PROJECT_BINARY_DIR}/builtin_headers.cpp COPYONLY)
target_sources(yoke PRIVATE ${PROJECT_BINARY_DIR}/builtin_headers.cpp)
