#include <yoke/version.hpp>

#define YOKE_JOIN_VERSION(a, b, c) #a "." #b "." #c
#define YOKE_VERSION_TEXT(a, b, c) YOKE_JOIN_VERSION(a, b, c)

const char* yoke::version() noexcept {
  return YOKE_VERSION_TEXT(YOKE_VERSION_MAJOR, YOKE_VERSION_MINOR, YOKE_VERSION_PATCH);
}
