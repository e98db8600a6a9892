# yoke_embed_kernels(TARGET NAME name [BASE_DIR folder] FILES file...)
#
# Puts kernel files into a program. The target can then include "name.hpp", which declares `name`, an array of
# yoke::EmbeddedFile for yoke::compile_embedded. Each file is known by its path from BASE_DIR (by default, the
# current source folder). List the files that the kernels include, too.

if(CMAKE_SCRIPT_MODE_FILE)
  set(text "// Written by yoke_embed_kernels.\n#pragma once\n\n#include <yoke/program.hpp>\n\n")
  string(APPEND text "inline constexpr yoke::EmbeddedFile ${NAME}[] = {\n")
  string(REPLACE "|" ";" FILES "${FILES}")
  string(REPEAT "." 128 line_of_escapes)
  foreach(file IN LISTS FILES)
    file(RELATIVE_PATH name "${BASE_DIR}" "${file}")
    string(HEX "${name}" name)
    file(READ "${file}" bytes HEX)
    file(SIZE "${file}" size)
    # Escapes carry any encoding unchanged.
    string(REGEX REPLACE "(..)" "\\\\x\\1" name "${name}")
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(REGEX REPLACE "(${line_of_escapes})" "\\1\"\n      \"" bytes "${bytes}")
    string(APPEND text "    {\"${name}\",\n     {\"${bytes}\", ${size}}},\n")
  endforeach()
  file(WRITE "${OUTPUT}" "${text}};\n")
  return()
endif()

function(yoke_embed_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;BASE_DIR" "FILES")
  if(NOT arg_NAME MATCHES "^[A-Za-z_][A-Za-z0-9_]*$" OR NOT arg_FILES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: yoke_embed_kernels(TARGET NAME c_identifier [BASE_DIR folder] FILES file...)")
  endif()
  get_filename_component(base "${arg_BASE_DIR}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  set(files "")
  foreach(file IN LISTS arg_FILES)
    get_filename_component(file "${file}" ABSOLUTE BASE_DIR "${base}")
    list(APPEND files "${file}")
  endforeach()
  list(JOIN files "|" joined)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels")
  set(header "${folder}/${arg_NAME}.hpp")
  add_custom_command(OUTPUT "${header}" DEPENDS ${files} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}" VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DNAME=${arg_NAME}" "-DBASE_DIR=${base}" "-DFILES=${joined}" "-DOUTPUT=${header}"
      -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}")
  target_sources(${target} PRIVATE "${header}")
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
