#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace rafter {

/// A file that is checked now, and later replaced whole or not at all. Both throw input_error.
class output_file {
 public:
  explicit output_file(const std::string& name);

  const std::string& name() const { return name_; }
  bool exists() const { return std::filesystem::exists(path_); }
  /// Whether a second write would replace the first, as it would not in a pipe.
  bool replaceable() const { return !in_place_; }
  void write(std::string_view content) const;
  /// Writes what `revise` returns, which may read the file. Other processes that update it wait.
  void update(const std::function<std::string()>& revise) const;

 private:
  std::string name_;
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  bool in_place_ = false;  ///< A device or a pipe, which must not be replaced.
};

/// Throws input_error if an output is an input or another output, under whatever name.
void refuse_to_replace(const std::vector<std::string>& outputs,
                       const std::vector<std::string>& inputs);

}  // namespace rafter
