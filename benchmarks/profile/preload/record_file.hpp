#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <deque>
#include <unordered_map>
#include <vector>

#include "rafter/benchmarks/profile/preload/allocations.hpp"
#include "rafter/benchmarks/profile/preload/record.hpp"

namespace rafter::tool {

/// The files of one profiled process.
class record_file {
 public:
  explicit record_file(const std::string& folder) : path_(folder + "/XXXXXX" + record_ending) {
    const int file =
        mkostemps(path_.data(), static_cast<int>(std::strlen(record_ending)), O_CLOEXEC);
    if (file < 0) return;
    void* mapped = mmap(nullptr, sizeof(process_record) + most_labels * sizeof(kernel_record),
                        PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    // With the record that is always kept spare.
    if (mapped != MAP_FAILED && append("", process_record{}, std::vector<kernel_record>(1)))
      process_ = static_cast<process_record*>(mapped);
  }

  bool is_open() const { return process_ != nullptr; }
  process_record& process() const { return *process_; }
  kernel_record& kernel(int slot) const {
    return reinterpret_cast<kernel_record*>(process_ + 1)[slot];
  }

  /// Kokkos's own launches have a label for each view, and must leave room for the program's.
  int slot_of(std::string_view label, std::uint32_t marks) {
    if (const auto found = slots_.find(label); found != slots_.end()) return found->second;
    const bool is_own = (marks & (known_bytes | region)) != 0;
    if (is_own && own_labels_ >= most_labels / 2)
      return (marks & region) != 0 ? -1
                                   : slot_of("(all further copies and initializations)", overflow);
    const int slot = process_->kernels;
    if (slots_.contains(other_labels)) return (marks & region) != 0 ? -1 : slot - 1;
    // The room is reserved first, as a full disk would otherwise end the program with SIGBUS.
    const bool fits = slot + 1 < most_labels && append("", kernel_record{}, std::vector<char>());
    const auto& name = names_.emplace_back(fits ? label : other_labels);
    copy_label(kernel(slot).label, name);
    kernel(slot).marks = fits ? marks & (overflow | region) : overflow;
    own_labels_ += is_own ? 1 : 0;
    ++process_->kernels;
    return slots_[name] = slot;
  }

  /// A descriptor that stayed open might be closed by the program, and its number used again.
  template <class Head, class Item>
  bool append(const char* ending, const Head& head, const std::vector<Item>& items) const {
    std::string bytes(reinterpret_cast<const char*>(&head), sizeof(head));
    bytes.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item));
    const int file =
        open((path_ + ending).c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0) return false;
    const bool written = write(file, bytes.data(), bytes.size()) == std::ssize(bytes);
    close(file);
    return written;
  }

 private:
  std::string path_;
  process_record* process_ = nullptr;
  std::deque<std::string> names_;
  std::unordered_map<std::string_view, int> slots_;
  int own_labels_ = 0;
};

}  // namespace rafter::tool
