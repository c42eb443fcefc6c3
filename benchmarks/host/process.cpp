#include "rafter/benchmarks/host/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "rafter/benchmarks/support/error.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has no header for it.

namespace rafter {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (auto& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const variables& changes) {
  std::vector<std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!changes.contains(std::string(*entry, std::strcspn(*entry, "=")))) all.emplace_back(*entry);
  }
  for (const auto& [name, value] : changes) {
    if (value) all.push_back(name + '=' + *value);
  }
  return all;
}

}  // namespace

std::string variable_text(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

pid_t start_process(process_request request) {
  auto environment = environment_with(request.environment);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (request.detached) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  }
  for (const auto& [copy, original] : request.descriptors)
    posix_spawn_file_actions_adddup2(&actions, original, copy);
  const auto& program = request.words.front();
  // The C libraries of many clusters predate posix_spawn's own way to do this.
  const auto ours = request.folder.empty() ? "" : std::filesystem::current_path();
  if (!ours.empty()) std::filesystem::current_path(request.folder);
  std::error_code absent;
  const auto spawn = std::filesystem::is_regular_file(program, absent) ? posix_spawn : posix_spawnp;
  pid_t id = 0;
  const int error = spawn(&id, program.c_str(), &actions, &attributes,
                          pointers_to(request.words).data(), pointers_to(environment).data());
  if (!ours.empty()) std::filesystem::current_path(ours);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw input_error(fmt::format("'{}' cannot start: {}", program, std::strerror(error)));
  return id;
}

std::string describe_ending(int status) {
  return WIFSIGNALED(status) ? fmt::format("crashed ({})", strsignal(WTERMSIG(status)))
                             : fmt::format("ended with status {}", WEXITSTATUS(status));
}

temporary_folder::temporary_folder(const std::string& parent) {
  namespace fs = std::filesystem;
  const auto place = fs::absolute(parent.empty() ? fs::temp_directory_path() : fs::path(parent));
  path_ = place / ".rafter-XXXXXX";
  if (mkdtemp(path_.data()) == nullptr)
    throw input_error(
        fmt::format("cannot make a folder in '{}': {}", place.string(), std::strerror(errno)));
}

temporary_folder::~temporary_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace rafter
