find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_path(YOKE_LIBCLANG_INCLUDE_DIR clang-c/Index.h REQUIRED HINTS /usr/lib/llvm-16/include)
find_library(YOKE_LIBCLANG clang REQUIRED HINTS /usr/lib/llvm-16/lib)

file(GLOB_RECURSE generator_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER generator_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(yoke_generator STATIC ${generator_sources})
target_include_directories(yoke_generator PUBLIC .)
target_include_directories(yoke_generator SYSTEM PRIVATE ${YOKE_LIBCLANG_INCLUDE_DIR})
target_link_libraries(yoke_generator
  PUBLIC fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ${YOKE_LIBCLANG})

add_executable(yoke-gen main.cpp)
target_link_libraries(yoke-gen PRIVATE yoke_generator)
