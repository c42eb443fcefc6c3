#include "rafter/benchmarks/support/output_file.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <random>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace fs = std::filesystem;
namespace {

/// Returns errno, or 0.
int put(const fs::path& path, const char* mode, std::string_view content, bool sync) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return errno;
  const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
                       std::fflush(file) == 0 && (!sync || fsync(fileno(file)) == 0);
  const int error = written ? 0 : errno;
  return std::fclose(file) != 0 && written ? errno : error;
}

[[noreturn]] void cannot_write(const std::string& name, const std::string& cause) {
  throw input_error(fmt::format("cannot write '{}': {}", name, cause));
}

/// Where links lead, even if no file is there yet.
fs::path destination(fs::path path) {
  std::error_code error;
  for (int links = 0; links < 40 && fs::is_symlink(path, error); ++links)
    path = path.parent_path() / fs::read_symlink(path, error);
  const auto whole = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : whole;
}

bool is_run_in(const fs::path& folder, const fs::path& output) {
  const auto is_json = [](const fs::path& path) {
    return lower_case(path.extension().string()) == ".json";
  };
  const auto target = destination(output);
  const auto inside = target.lexically_relative(destination(folder));
  if (is_json(target) && !inside.empty() && *inside.begin() != "..") return true;
  // The folder may hold a link to it.
  std::error_code error;
  for (const auto& entry : fs::recursive_directory_iterator(
           folder, fs::directory_options::skip_permission_denied, error)) {
    if (is_json(entry.path()) && fs::equivalent(entry.path(), output, error)) return true;
  }
  return false;
}

}  // namespace

output_file::output_file(const std::string& name) : name_(name), path_(name) {
  std::error_code error;
  const auto status = fs::status(path_, error);
  if (status.type() == fs::file_type::none) cannot_write(name_, error.message());
  if (fs::is_directory(status) || !path_.has_filename())
    cannot_write(name_, "it does not name a file");
  if (fs::exists(status) && access(path_.c_str(), W_OK) != 0)
    cannot_write(name_, std::strerror(errno));
  in_place_ = fs::exists(status) && !fs::is_regular_file(status);
  if (in_place_) return;

  // A link keeps pointing at the file.
  path_ = destination(path_);
  // Process ids repeat among the nodes and containers that share a folder.
  temporary_ =
      path_.parent_path() / fmt::format(".rafter-{}-{:x}.tmp", getpid(), std::random_device()());
  const int failure = put(temporary_, "wx", "\n", false);
  fs::remove(temporary_, error);
  if (failure != 0) cannot_write(name_, std::strerror(failure));
}

void output_file::write(std::string_view content) const {
  if (in_place_) {
    if (const int failure = put(path_, "w", content, false))
      cannot_write(name_, std::strerror(failure));
    return;
  }
  std::error_code error(put(temporary_, "wx", content, true), std::generic_category());
  if (!error && exists()) fs::permissions(temporary_, fs::status(path_).permissions(), error);
  if (!error) fs::rename(temporary_, path_, error);
  if (error) {
    const auto cause = error.message();
    fs::remove(temporary_, error);
    cannot_write(name_, cause);
  }
}

void output_file::update(const std::function<std::string()>& revise) const {
  if (in_place_) return write(revise());
  for (;;) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path_.c_str(), "a"),
                                                               std::fclose);
    if (!file) cannot_write(name_, std::strerror(errno));
    // On a file system without locks, writing is still better than losing the work.
    const bool locked = flock(fileno(file.get()), LOCK_EX) == 0;
    if (!locked && errno == EINTR) continue;
    // Whoever held the lock may have put another file in this one's place.
    struct stat held{};
    struct stat named{};
    if (!locked || fstat(fileno(file.get()), &held) != 0 ||
        (stat(path_.c_str(), &named) == 0 && held.st_ino == named.st_ino))
      return write(revise());
  }
}

void refuse_to_replace(const std::vector<std::string>& outputs,
                       const std::vector<std::string>& inputs) {
  std::error_code absent;
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    // Writing to a device or a pipe replaces nothing.
    if (fs::exists(*output, absent) && !fs::is_regular_file(*output, absent)) continue;
    for (auto other = outputs.begin(); other != output; ++other) {
      if (fs::equivalent(*output, *other, absent) || destination(*output) == destination(*other))
        cannot_write(*output, "it is the same file as the output '" + *other + "'");
    }
    for (const auto& input : inputs) {
      if (fs::equivalent(*output, input, absent)) cannot_write(*output, "it is an input");
      if (fs::is_directory(input, absent) && is_run_in(input, *output))
        cannot_write(*output, "it would be read as one of the runs in '" + input + "'");
    }
  }
}

}  // namespace rafter
