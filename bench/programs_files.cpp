// Downloads into new memory, and files.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>

#include <yoke/file.hpp>

#include "programs.hpp"

namespace yoke::bench {
namespace {

/// A folder that goes at the end of the scope.
class Scratchpad {
 public:
  explicit Scratchpad(const std::string& parent) : path_(parent + "/yoke-bench-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr)
      throw Error(ErrorKind::unavailable, "cannot make a folder in " + parent);
  }
  Scratchpad(const Scratchpad&) = delete;
  Scratchpad& operator=(const Scratchpad&) = delete;
  ~Scratchpad() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] std::string operator/(const char* name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

void write_and_sync(const std::string& path, const std::string& header, std::size_t copies) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  const auto write_all = [&](const void* data, std::size_t bytes) {
    return write(file, data, bytes) == static_cast<ssize_t>(bytes);
  };
  bool written = write_all(header.data(), header.size());
  for (std::size_t i = 0; i < copies; ++i) written = written && write_all(source_bytes().data(), gibibyte);
  written = fsync(file) == 0 && written;
  close(file);
  if (!written) throw Error(ErrorKind::unavailable, "cannot write all of " + path);
}

bool is_source(const void* bytes, std::size_t count) {
  return std::memcmp(bytes, source_bytes().data(), count) == 0;
}

/// The cost of making something, without that of dropping it.
template <class Make>
Runner making(const char* name, Make make) {
  return {name, [make] {
            decltype(make()) made;
            return seconds_of([&] { made = make(); });
          }};
}

// The rival does what CuPy does: the driver's copy into a new array of NumPy's, which asks for huge pages.
void race_download(benchmark::State& state, const Device& device) {
  const Queue queue(device);
  const auto buffer = queue.upload(source_bytes());
  const auto as_cupy = [&] {
    std::shared_ptr<void> array(std::aligned_alloc(4096, gibibyte), std::free);
    madvise(array.get(), gibibyte, MADV_HUGEPAGE);
    plain_download(queue, buffer, {static_cast<std::uint8_t*>(array.get()), gibibyte});
    return array;
  };
  const auto plain = [&] {
    Octets vector(gibibyte);
    plain_download(queue, buffer, vector);
    return vector;
  };
  race(state,
       {making("yoke", [&] { return queue.download(buffer); }), making("as_CuPy", as_cupy),
        making("driver", plain)},
       {faster(2, "as_CuPy"), time_at_most(1.05, "driver")});
  verify(queue.download(buffer) == source_bytes(), "download");
}

void race_download_array(benchmark::State& state, const Device& device, std::size_t bytes) {
  const Queue queue(device);
  const auto buffer = queue.upload(std::span(source_bytes()).first(bytes));
  Octets existing(bytes);
  const auto download = [&] { return queue.download_array(buffer); };
  race(state,
       {bytes == gibibyte ? making("yoke", download) : timed("yoke", download),
        timed("copy", [&] { queue.copy(buffer, existing); })},
       {time_at_most(bytes == gibibyte ? 3 : 1.5, "copy")});
  verify(is_source(download().data(), bytes), "download_array");
}

void race_read_file(benchmark::State& state, const Device& device, const std::string& parent, double target) {
  const Queue queue(device);
  const Scratchpad folder(parent);
  write_and_sync(folder / "data", "", 2);
  const std::array halves{queue.zeros<std::uint8_t>(gibibyte), queue.zeros<std::uint8_t>(gibibyte)};
  const auto spare = queue.alloc<std::uint8_t>(gibibyte);
  const auto pinned = queue.alloc_host<std::uint8_t>(gibibyte);
  const auto ours = [&] {
    for (std::size_t i = 0; i < 2; ++i) read_file(queue, folder / "data", halves[i], i * gibibyte);
    queue.sync();
  };
  const auto from_pinned = [&] {
    for (int i = 0; i < 2; ++i) queue.copy(pinned, spare);
    queue.sync();
  };
  Octets room(64 * mebibyte);
  const auto plain = [&] {
    std::ifstream file(folder / "data", std::ios::binary);
    for (std::size_t at = 0; at < 2 * gibibyte; at += room.size()) {
      file.read(reinterpret_cast<char*>(room.data()), static_cast<std::streamsize>(room.size()));
      plain_upload(queue, room, spare.slice(at % gibibyte, room.size()));
    }
  };
  race(state, {timed("yoke", ours), timed("pinned", from_pinned), timed("driver", plain)},
       {faster(target, "pinned"), time_at_most(1.05, "driver")});
  for (const auto& half : halves) verify(is_source(queue.download_array(half).data(), gibibyte), "read_file");
}

void race_run(benchmark::State& state, const Device& device) {
  if (!std::filesystem::exists(built_file("yoke")))
    throw Error(ErrorKind::unavailable, "the command is not built");
  const Scratchpad folder(built_file("."));
  std::string header =
      "{'descr': '|u1', 'fortran_order': False, 'shape': (" + std::to_string(gibibyte) + ",), }";
  header.resize(117, ' ');
  header = std::string("\x93NUMPY\1\0\x76\0", 10) + header + "\n";
  write_and_sync(folder / "in.npy", header, 1);
  std::ofstream(folder / "touch.yk")
      << "#include <yoke/kernel.h>\nKERNEL void touch(GLOBAL uchar* x) { x[0] += 1; }\n";
  const std::string command = "cd " + shell_word(folder / "") + " && YOKE_DEVICE=" + device.id() + " " +
                              shell_word(built_file("yoke")) +
                              " run touch.yk touch inout=in.npy,out.npy --exactly 1";
  const auto afresh = [&](const char* name, const char* file, const std::function<void()>& work) {
    return Runner{name, [path = folder / file, work] {
                    std::filesystem::remove(path);
                    sync();
                    return seconds_of(work);
                  }};
  };
  race(state,
       {afresh("yoke", "out.npy", [&] { output_of(command); }),
        afresh("write", "plain", [&] { write_and_sync(folder / "plain", header, 1); })},
       {time_at_most(1.25, "write")});
  Octets result(gibibyte);
  std::ifstream file(folder / "out.npy", std::ios::binary);
  file.seekg(-static_cast<std::streamoff>(gibibyte), std::ios::end)
      .read(reinterpret_cast<char*>(result.data()), gibibyte);
  --result[0];
  verify(result == source_bytes(), "yoke run");
}

[[maybe_unused]] const bool files_added = [] {
  add_for_backends("download_vector", 3, race_download);
  for (const std::size_t bytes : {16 * mebibyte, gibibyte}) {
    add_for_backends("download_array/" + std::to_string(bytes), bytes == gibibyte ? 5 : 40,
                     [=](auto& state, const Device& device) { race_download_array(state, device, bytes); });
  }
  add_for_backends("read_file/disk", 3, [](auto& state, const Device& device) {
    race_read_file(state, device, built_file("."), 0.7);
  });
  add_for_backends("read_file/tmpfs", 3,
                   [](auto& state, const Device& device) { race_read_file(state, device, "/dev/shm", 0.4); });
  return add_for_backends("run_command", 3, race_run);
}();

}  // namespace
}  // namespace yoke::bench
