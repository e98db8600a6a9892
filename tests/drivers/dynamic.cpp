#include "drivers/dynamic.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace yoke::test {

#ifdef _WIN32
void* open_library(const char* path) { return LoadLibraryA(path); }

void* find_symbol(void* library, const char* name) {
  if (library == nullptr) return nullptr;
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}
#else
void* open_library(const char* path) { return dlopen(path, RTLD_NOW | RTLD_LOCAL); }

void* find_symbol(void* library, const char* name) {
  return library != nullptr ? dlsym(library, name) : nullptr;
}
#endif

}  // namespace yoke::test
