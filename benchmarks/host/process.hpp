#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace rafter {

/// Changes to this process's environment. One without a value is removed.
using variables = std::map<std::string, std::optional<std::string>>;

/// Empty if it is not set.
std::string variable_text(const char* name);

struct process_request {
  std::vector<std::string> words;  ///< A program in this folder is meant before one on the path.
  variables environment;
  std::map<int, int> descriptors;  ///< The child's, with those of ours that they are copies of.
  bool detached = false;           ///< In a process group of its own, and without input.
  std::string folder;              ///< Its working folder, if that is not ours.
};

/// Throws input_error.
pid_t start_process(process_request request);

/// From the status of waitpid: "crashed (Aborted)" or "ended with status 3".
std::string describe_ending(int status);

/// A folder of private files, which goes with all that it holds. Throws input_error.
class temporary_folder {
 public:
  /// In the system's folder for such files, unless `parent` is given.
  explicit temporary_folder(const std::string& parent = "");
  temporary_folder(const temporary_folder&) = delete;
  temporary_folder& operator=(const temporary_folder&) = delete;
  ~temporary_folder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace rafter
