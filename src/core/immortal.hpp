#pragma once

namespace yoke::detail {

/// The process's one T, made on first use and never destroyed: users' statics and thread-locals may need it
/// after any destructor of ours would have run.
template <class T, class Tag = T>
T& immortal() {
  static T* const instance = new T();
  return *instance;
}

}  // namespace yoke::detail
