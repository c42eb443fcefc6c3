#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "rafter/benchmarks/host/process.hpp"
#include "rafter/benchmarks/profile/profiled_run.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

struct file_closer {
  void operator()(FILE* file) const { std::fclose(file); }
};

std::string commit_around(const std::filesystem::path& folder) {
  const std::unique_ptr<FILE, file_closer> answer(std::tmpfile());
  const std::unique_ptr<FILE, file_closer> complaints(std::tmpfile());
  if (!answer || !complaints) return "";
  int status = -1;
  try {
    const pid_t git = start_process({.words = {"git", "-C", folder.string(), "describe", "--always",
                                               "--dirty", "--abbrev=12", "--exclude=*"},
                                     .descriptors = {{STDOUT_FILENO, fileno(answer.get())},
                                                     {STDERR_FILENO, fileno(complaints.get())}}});
    while (waitpid(git, &status, 0) < 0 && errno == EINTR) continue;
  } catch (const input_error&) {
    // A compute node often has no git.
    return "";
  }
  std::array<char, 100> line{};
  if (status != 0 || pread(fileno(answer.get()), line.data(), line.size() - 1, 0) <= 0) return "";
  return split(line.data(), "\n").front();
}

}  // namespace

std::string project_commit(const std::vector<std::string>& command) {
  namespace fs = std::filesystem;
  // A launcher comes before the program.
  for (auto word = command.rbegin(); word != command.rend(); ++word) {
    std::error_code absent;
    if (!fs::is_regular_file(*word, absent) || access(word->c_str(), X_OK) != 0) continue;
    if (auto commit = commit_around(fs::canonical(*word, absent).parent_path()); !commit.empty())
      return commit;
    break;
  }
  return commit_around(".");
}

}  // namespace rafter
