#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <string>
#include <string_view>

#include "rafter/benchmarks/profile/preload/record.hpp"

namespace rafter::tool {

struct allocation {
  std::string label;
  std::uint64_t bytes = 0;
  int number = 0;           ///< The least that no other live one with this label has.
  bool is_scratch = false;  ///< The threads' own memory, which stays in their caches.
  bool set_apart = false;   ///< Its pages are a mapping of their own.
};

/// The live ones on the host, by address.
using allocations = std::map<std::uintptr_t, allocation>;

inline allocations::const_iterator holder_of(const allocations& live, std::uintptr_t address) {
  auto found = live.upper_bound(address);
  if (found == live.begin()) return live.end();
  --found;
  return address - found->first < found->second.bytes ? found : live.end();
}

/// A text that is too long keeps its start, and ends in a hash that tells it from others.
template <size_t Size>
void copy_label(char (&to)[Size], std::string_view text) {
  std::string label(text);
  if (text.size() >= Size)
    label = label.substr(0, Size - 16) + "..." +
            std::to_string(std::hash<std::string_view>()(text) % 1'000'000'000);
  std::memcpy(to, label.c_str(), label.size() + 1);
}

inline view_name name_of(const allocation& view) {
  view_name name{{}, view.number};
  copy_label(name.label, view.label);
  return name;
}

}  // namespace rafter::tool
