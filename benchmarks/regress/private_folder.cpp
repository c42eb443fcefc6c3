#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/regress/side_starter.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t most_copied_bytes = 2 * GiB;
constexpr size_t most_copied_files = 50'000;
/// Of temporary folders, which are not copied.
constexpr auto own_prefix = ".rafter-";

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(path, folder).in2 == folder.end();
}

/// None if it cannot be read.
std::vector<fs::path> paths_in(const fs::path& folder) {
  std::error_code unreadable;
  return {fs::directory_iterator(folder, unreadable), fs::directory_iterator()};
}

}  // namespace

private_folder::private_folder(fs::path root)
    : root_(std::move(root)),
      original_(fs::current_path()),
      copy_(root_ / original_.relative_path()) {
  list(original_, copy_);
  fs::create_directories(copy_);
  for (auto above = original_; above != above.parent_path();) {
    above = above.parent_path();
    std::error_code is_on_the_way;
    for (const auto& neighbour : paths_in(above))
      fs::create_symlink(neighbour, root_ / neighbour.relative_path(), is_on_the_way);
  }
}

void private_folder::list(const fs::path& from, const fs::path& to) {
  for (const auto& path : paths_in(from)) {
    if (path.filename().string().starts_with(own_prefix)) continue;
    std::error_code absent;
    const bool is_link = fs::is_symlink(path, absent);
    const auto source =
        is_link ? fs::weakly_canonical(from / fs::read_symlink(path, absent), absent) : path;
    const auto type = fs::status(source, absent).type();
    const auto allows = [&](int use) { return access(source.c_str(), use) == 0; };
    const auto name = to / path.filename();
    // What a link leads out to is copied too, since a program would write through it. A program's
    // own file is not, as it may look for libraries beside itself.
    if (is_link && (lies_in(source, original_) || lies_in(original_, source))) {
      entries_[name] = {fs::file_type::symlink, root_ / source.relative_path()};
    } else if (type == fs::file_type::directory && !lies_in(from, source)) {
      entries_[name] = {type, source};
      list(source, name);
    } else if (type == fs::file_type::regular && allows(R_OK) &&
               (!is_link || (allows(W_OK) && !allows(X_OK)))) {
      entries_[name] = {type, source, fs::last_write_time(source), fs::file_size(source)};
      bytes_ += entries_[name].bytes;
    } else if (type != fs::file_type::not_found) {
      entries_[name] = {fs::file_type::symlink, source};
    }
    if (bytes_ > most_copied_bytes || entries_.size() > most_copied_files)
      throw input_error(fmt::format(
          "each program runs in a copy of the working folder, so that none of your files changes, "
          "but '{}' holds over {} GiB or {} files. Start the gate in a smaller folder, and name "
          "the programs and their large inputs by their paths",
          original_.string(), most_copied_bytes / GiB, most_copied_files));
  }
}

void private_folder::remove_changes(const fs::path& folder) const {
  for (const auto& path : paths_in(folder)) {
    const auto found = entries_.find(path);
    const auto type = fs::symlink_status(path).type();
    if (found == entries_.end() || found->second.type != type ||
        (type == fs::file_type::symlink && fs::read_symlink(path) != found->second.source) ||
        (type == fs::file_type::regular && (fs::last_write_time(path) != found->second.written ||
                                            fs::file_size(path) != found->second.bytes))) {
      fs::remove_all(path);
    } else if (type == fs::file_type::directory) {
      remove_changes(path);
    }
  }
}

void private_folder::restore() {
  remove_changes(copy_);
  for (auto& [path, e] : entries_) {
    if (interruption() != 0) throw wait_interrupted{};
    if (fs::exists(fs::symlink_status(path))) continue;
    if (e.type == fs::file_type::directory) {
      fs::create_directory(path);
    } else if (e.type == fs::file_type::symlink) {
      fs::create_symlink(e.source, path);
    } else if (fs::exists(e.source)) {
      fs::copy_file(e.source, path);
      fs::last_write_time(path, e.written);
      e.written = fs::last_write_time(path);
      e.bytes = fs::file_size(path);
    }
  }
}

std::string private_folder::redirected(const std::string& word) const {
  // A path may follow an option's name, and may reach the folder through a link.
  const auto start = word.find('/');
  const bool is_absolute =
      start == 0 ||
      (start != std::string::npos && (word[start - 1] == '=' || (start == 2 && word[0] == '-')));
  if (!is_absolute || word.find(own_prefix) != std::string::npos) return word;
  const fs::path path = word.substr(start);
  std::error_code absent;
  auto real = fs::weakly_canonical(path.parent_path(), absent) / path.filename();
  if (fs::equivalent(path, original_, absent)) real = original_;
  return lies_in(real, original_) ? word.substr(0, start) + root_.string() + real.string() : word;
}

}  // namespace rafter
