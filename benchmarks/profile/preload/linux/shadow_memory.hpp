#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace rafter::tool {

/// The program's memory as an emulated thread sees it: writes go to copies of the cache lines.
/// It allocates nothing, since the real thread may have been stopped inside malloc.
class shadow_memory {
 public:
  void clear() {
    for (; used_ > 0; --used_) buckets_[bucket_of(lines_[used_].number)] = 0;
  }
  /// No instruction writes as many lines as are kept spare.
  bool is_full() const { return used_ + 256 >= lines_.size(); }

  void read(std::uintptr_t address, void* to, size_t bytes) {
    each_piece(address, bytes, [&](std::uintptr_t at, size_t done, size_t count) {
      const line* copied = find(at / 64);
      copy(static_cast<char*>(to) + done, copied != nullptr ? copied->bytes + at % 64 : real(at),
           count);
    });
  }

  void write(std::uintptr_t address, const void* from, size_t bytes) {
    each_piece(address, bytes, [&](std::uintptr_t at, size_t done, size_t count) {
      line* copied = find(at / 64);
      if (copied == nullptr) {
        copied = &lines_[used_ + 1];
        copy(copied->bytes, real(at / 64 * 64), 64);
        copied->number = at / 64;
        copied->next = std::exchange(buckets_[bucket_of(at / 64)], ++used_);
      }
      copy(copied->bytes + at % 64, static_cast<const char*>(from) + done, count);
    });
  }

 private:
  struct line {
    std::uintptr_t number;
    std::uint32_t next;
    char bytes[64];
  };

  static const char* real(std::uintptr_t address) {
    return reinterpret_cast<const char*>(address);  // NOLINT(performance-no-int-to-ptr)
  }

  /// A sanitizer in the program would check the addresses of a call of memcpy.
  static void copy(char* to, const char* from, size_t bytes) {
    using word [[gnu::aligned(1), gnu::may_alias]] = std::uint64_t;
    size_t done = 0;
    for (; done + 8 <= bytes; done += 8)
      *reinterpret_cast<word*>(to + done) = *reinterpret_cast<const volatile word*>(from + done);
    for (; done < bytes; ++done) to[done] = static_cast<const volatile char*>(from)[done];
  }

  template <class Action>
  static void each_piece(std::uintptr_t address, size_t bytes, const Action& action) {
    for (size_t done = 0, count = 0; done < bytes; done += count) {
      count = std::min(bytes - done, 64 - (address + done) % 64);
      action(address + done, done, count);
    }
  }

  static size_t bucket_of(std::uintptr_t number) { return number * 0x9e3779b97f4a7c15 >> 48; }

  line* find(std::uintptr_t number) {
    std::uint32_t at = buckets_[bucket_of(number)];
    while (at != 0 && lines_[at].number != number) at = lines_[at].next;
    return at == 0 ? nullptr : &lines_[at];
  }

  std::array<std::uint32_t, 1 << 16> buckets_;
  std::array<line, 1 << 18> lines_;  ///< The first is not used.
  std::uint32_t used_;
};

}  // namespace rafter::tool
