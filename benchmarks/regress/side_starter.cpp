#include "rafter/benchmarks/regress/side_starter.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "rafter/benchmarks/profile/preload/timing_record.hpp"
#include "rafter/benchmarks/support/error.hpp"

namespace rafter {
namespace {

/// A launcher need not pass variables on to other hosts, so `env` sets them there. It would take a
/// program with '=' in its name for one more.
std::vector<std::string> launched(const std::string& launcher, const variables& environment,
                                  const std::vector<std::string>& command) {
  std::vector<std::string> words{"/bin/sh", "-c", "exec env " + launcher + " \"$@\"", "sh", "env"};
  for (const auto& [name, value] : environment) {
    if (!value) words.insert(words.end(), {"-u", name});
  }
  for (const auto& [name, value] : environment) {
    if (value) words.push_back(name + '=' + *value);
  }
  words.insert(words.end(), {"/bin/sh", "-c", R"(exec "$0" "$@")"});
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

}  // namespace

// The hosts of a job share the working folder, and not the system's temporary one.
side_starter::side_starter(const gate_options& options)
    : options_(options),
      scratch_(!options.launcher.empty() && access(".", W_OK) == 0 ? "." : ""),
      folders_{private_folder(scratch() + "/0"), private_folder(scratch() + "/1")},
      input_(scratch() + "/input") {}

void side_starter::restore() {
  for (auto& folder : folders_) folder.restore();
}

std::unique_ptr<child> side_starter::start(size_t side, const std::vector<std::string>& flags,
                                           variables environment) {
  const auto& folder = folders_[side];
  auto words = options_.arguments;
  words.insert(words.begin(), options_.programs[side]);
  std::error_code absent;
  if (words[0].find('/') != std::string::npos || std::filesystem::is_regular_file(words[0], absent))
    words[0] = std::filesystem::absolute(words[0]);
  if (words[0].starts_with('/') && access(words[0].c_str(), X_OK) != 0)
    throw input_error("'" + options_.programs[side] + "' cannot start: " + std::strerror(errno));
  for (auto& word : words) word = folder.redirected(word);
  words.insert(words.end(), flags.begin(), flags.end());
  environment.insert(options_.environment.begin(), options_.environment.end());
  environment["PWD"] = folder.path();
  const bool is_job = !options_.launcher.empty();
  if (is_job) words = launched(options_.launcher, std::exchange(environment, {}), words);
  auto program = std::make_unique<child>(
      options_.programs[side],
      process_request{.words = words, .environment = environment, .folder = folder.path()},
      is_job ? child::no_channel : tool::turn_descriptor, &input_);
  // A launcher must end its ranks itself.
  program->grace_seconds = is_job ? 5 : 0;
  return program;
}

}  // namespace rafter
