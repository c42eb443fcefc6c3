#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "rafter/benchmarks/regress/child.hpp"
#include "rafter/benchmarks/regress/gate.hpp"

namespace rafter {

/// A copy of the working folder, in which a program may write what it likes. It lies at its own
/// path below `root`, among links to its surroundings, so that "../data" is found too.
class private_folder {
 public:
  /// Throws input_error if the working folder is too large to copy quickly.
  explicit private_folder(std::filesystem::path root);

  /// Undoes all that a program has done to the copy.
  void restore();

  const std::filesystem::path& path() const { return copy_; }
  /// `word`, with every absolute path into the working folder leading into the copy.
  std::string redirected(const std::string& word) const;

 private:
  struct entry {
    std::filesystem::file_type type;
    std::filesystem::path source;  ///< What is copied, or what a link leads to.
    std::filesystem::file_time_type written{};
    std::uintmax_t bytes = 0;
  };

  void list(const std::filesystem::path& from, const std::filesystem::path& to);
  void remove_changes(const std::filesystem::path& folder) const;

  std::filesystem::path root_, original_, copy_;
  std::map<std::filesystem::path, entry> entries_;  ///< By their paths in the copy.
  std::uintmax_t bytes_ = 0;
};

/// Starts two builds of a user's program, each in a private folder and with the same input.
class side_starter {
 public:
  explicit side_starter(const gate_options& options);

  /// A folder for the gate's own files, which every rank can reach.
  const std::string& scratch() const { return scratch_.path(); }
  /// Gives both sides the user's files as they were.
  void restore();
  /// With `flags` after the user's arguments.
  std::unique_ptr<child> start(size_t side, const std::vector<std::string>& flags,
                               variables environment);

 private:
  const gate_options& options_;
  temporary_folder scratch_;
  std::array<private_folder, 2> folders_;
  replayed_input input_;
};

}  // namespace rafter
