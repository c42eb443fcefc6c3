#include "rafter/benchmarks/select/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/json_reader.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

constexpr int64_t largest_index = int64_t{1} << 48;
constexpr size_t most_entries = 10'000;

std::vector<int64_t> numbers_in(const std::string& list, const char* what) {
  std::vector<int64_t> all;
  for (const auto& text : split(list, ","))
    all.push_back(parse_integer(text, what, 0, largest_index));
  return all;
}

/// UNIFORM:length:stride[:delta or NR], where NR is the delta that reuses nothing.
void take_uniform(indexed_array& to, const std::vector<std::string>& parts) {
  const int64_t length = parse_integer(parts[1], "the length", 1, max_pattern_length);
  const int64_t stride = parse_integer(parts[2], "the stride", 1, largest_index / length);
  for (int64_t j = 0; j < length; ++j) to.offsets.push_back(j * stride);
  if (parts.size() == 4)
    to.delta =
        parts[3] == "nr" ? length * stride : parse_integer(parts[3], "the delta", 1, largest_index);
}

/// MS1:length:places:gaps has stride 1, but for a gap before each of those places.
void take_mostly_contiguous(indexed_array& to, const std::vector<std::string>& parts) {
  const int64_t length = parse_integer(parts[1], "the length", 1, max_pattern_length);
  const auto places = numbers_in(parts[2], "a gap's place");
  const auto gaps = numbers_in(parts[3], "a gap");
  if (gaps.size() != 1 && gaps.size() != places.size())
    throw input_error("MS1 takes one gap, or one for each place");
  if (std::adjacent_find(places.begin(), places.end(), std::greater_equal()) != places.end())
    throw input_error("the places of MS1's gaps must rise");
  size_t next = 0;
  for (int64_t j = 0, at = -1; j < length; ++j) {
    at += next < places.size() && places[next] == j ? gaps[next++ % gaps.size()] : 1;
    if (at < 0 || at > largest_index) throw input_error("MS1's gaps lead outside any array");
    to.offsets.push_back(at);
  }
}

/// LAPLACIAN:dimensions:radius:extent is a star stencil that moves by one element.
void take_star(indexed_array& to, const std::vector<std::string>& parts) {
  const int64_t dimensions = parse_integer(parts[1], "the dimension", 1, 48);
  const int64_t radius = parse_integer(parts[2], "the order", 1, 64 * KiB);
  const int64_t extent = parse_integer(parts[3], "the problem size", 1, largest_index);
  std::vector<int64_t> arms;
  for (int64_t d = 0, stride = 1; d < dimensions; ++d) {
    if (d > 0) stride = checked_product({stride, extent});
    for (int64_t r = 1; r <= radius; ++r) arms.push_back(checked_product({r, stride}));
  }
  const int64_t centre = arms.back();
  if (*std::max_element(arms.begin(), arms.end()) > centre)
    throw input_error("the stencil leads outside the array");
  for (auto arm = arms.rbegin(); arm != arms.rend(); ++arm) to.offsets.push_back(centre - *arm);
  to.offsets.push_back(centre);
  for (const int64_t arm : arms) to.offsets.push_back(centre + arm);
  to.delta = 1;
}

void take_text(indexed_array& to, std::string text) {
  std::erase(text, '"');
  const auto parts = split(lower_case(text), ":");
  if (parts[0] == "uniform" && (parts.size() == 3 || parts.size() == 4))
    return take_uniform(to, parts);
  if (parts[0] == "ms1" && parts.size() == 4) return take_mostly_contiguous(to, parts);
  if (parts[0] == "laplacian" && parts.size() == 4) return take_star(to, parts);
  if (parts.size() > 1 || text.find_first_of("0123456789") == std::string::npos)
    throw input_error(
        "write UNIFORM:length:stride[:delta], MS1:length:places:gaps, "
        "LAPLACIAN:dimension:order:size or a list of indices");
  to.offsets = numbers_in(parts[0], "an index");
}

int64_t integer_at(const json_node& entry, const std::string& key, int64_t least, int64_t absent) {
  const auto value = entry.find(key);
  return value ? value->integer(least, largest_index) : absent;
}

/// `suffix` is "", "-gather" or "-scatter". A delta in the pattern's text wins, as in Spatter.
indexed_array read_array(const json_node& entry, const std::string& suffix, int64_t boundary) {
  indexed_array array{.delta = integer_at(entry, "delta" + suffix, 0, 8)};
  const auto given = entry.at("pattern" + suffix);
  if (given.is_text()) {
    try {
      take_text(array, given.text());
    } catch (const input_error& error) {
      given.fail(fmt::format("is not a pattern: {}", error.what()));
    }
  } else {
    for (const auto& index : given.items()) array.offsets.push_back(index.integer(0));
  }
  const int64_t length = std::ssize(array.offsets);
  if (length == 0 || length > max_pattern_length)
    given.fail(fmt::format("must have from 1 to {} indices", max_pattern_length));
  const int64_t kept = integer_at(entry, "pattern-size", 1, length);
  if (kept > length)
    entry.at("pattern-size").fail(fmt::format("exceeds the pattern's {} indices", length));
  array.offsets.resize(kept);
  for (auto& offset : array.offsets) offset %= boundary;
  return array;
}

/// Spatter 1 takes any of its options as a key, and Spatter 2 skips a key that it does not know.
/// Only the options of either pass here, since a misspelt key would silently get its default.
const std::vector<std::string>& spatter_keys() {
  static const auto keys = split(
      "name kernel kernel-name pattern pattern-gather pattern-scatter pattern-size delta "
      "delta-gather delta-scatter boundary wrap count "
      "aggregate atomic-thread-fence atomic-writes backend cl-device cl-platform compress "
      "dense-buffers hilbert interactive kernel-file local-work-size morton no-print-header nruns "
      "omp-threads op papi random roblock runs seed shared-memory stride strong-scale validate "
      "vector-len verbose verbosity",
      " ");
  return keys;
}

std::string kernel_key(const json_node& entry) {
  return entry.find("kernel") || !entry.find("kernel-name") ? "kernel" : "kernel-name";
}

std::set<std::string> keys_with_effect(const json_node& entry, const std::string& kernel) {
  std::set<std::string> keys{"name", kernel_key(entry), "pattern-size", "boundary", "wrap",
                             "count"};
  if (kernel == "gs") {
    keys.insert({"pattern-gather", "pattern-scatter", "delta-gather", "delta-scatter"});
  } else {
    keys.insert({"pattern", "delta"});
  }
  if (kernel == "multigather") keys.insert("pattern-gather");
  if (kernel == "multiscatter") keys.insert("pattern-scatter");
  return keys;
}

sparse_pattern read_entry(const json_node& entry, int64_t entries) {
  entry.allow_only(spatter_keys());
  for (const auto& [key, value] : entry.members()) {
    if (!entry.find(key)) value.fail("is null; leave it out for Spatter's default");
  }
  sparse_pattern p{.name = entry.text_at("name"),
                   .kernel = lower_case(trim(entry.text_at(kernel_key(entry), "gather"))),
                   .count = integer_at(entry, "count", 1, 1024),
                   .wrap = integer_at(entry, "wrap", 1, 1)};
  const std::vector<std::string> kernels{"gather", "scatter", "gs", "multigather", "multiscatter"};
  if (std::count(kernels.begin(), kernels.end(), p.kernel) == 0)
    entry.at(kernel_key(entry)).fail("is unknown" + suggestion("", kernels));
  int64_t boundary = integer_at(entry, "boundary", 0, 0);
  // Spatter's default shares 65 GB among the entries.
  if (boundary == 0) boundary = (65'000'000'000 - 1) / 8 / entries / 2;
  if (p.kernel == "gs") {
    p.source = read_array(entry, "-gather", boundary);
    p.target = read_array(entry, "-scatter", boundary);
    if (p.source.length() != p.target.length())
      entry.fail("has a pattern-gather and a pattern-scatter of different lengths");
  } else {
    const bool gathers = p.kernel.ends_with("gather");
    auto& array = (gathers ? p.source : p.target) = read_array(entry, "", boundary);
    const std::string inner = gathers ? "-gather" : "-scatter";
    if (p.kernel.starts_with("multi")) array.picks = read_array(entry, inner, boundary).offsets;
    if (std::ranges::any_of(array.picks,
                            [&](int64_t pick) { return pick >= std::ssize(array.offsets); }))
      entry.at("pattern" + inner).fail("has an index past the end of pattern");
  }
  if (p.count > max_sparse_accesses / p.length())
    entry.fail(
        fmt::format("makes over {} accesses in one call; lower its count", max_sparse_accesses));
  return p;
}

/// Results then match only if they are of the same pattern, whatever the files were called.
unsigned fingerprint(const sparse_pattern& p) {
  std::uint64_t hash = 0;
  const auto mix = [&](int64_t value) {
    hash = (hash ^ (hash >> 29) ^ value) * 0x9e3779b97f4a7c15 + 1;
  };
  for (const auto* array : {&p.source, &p.target}) {
    std::ranges::for_each(array->offsets, mix);
    std::ranges::for_each(array->picks, mix);
    mix(array->delta);
  }
  mix(p.count);
  mix(p.wrap);
  return static_cast<unsigned>(hash >> 48);
}

}  // namespace

pattern_list read_patterns(const std::vector<std::string>& paths,
                           std::vector<std::string>& warnings) {
  pattern_list all;
  for (const auto& path : paths) {
    const auto json = json_node::parse(read_file(path, 256 * MiB), "a file of Spatter's patterns");
    if (!json.is_array()) json.fail("must be a list of Spatter's patterns, in [ ]");
    const auto entries = json.items();
    if (entries.empty() || entries.size() > most_entries)
      json.fail(fmt::format("must have from 1 to {} patterns", most_entries));
    int64_t indices = 0;
    std::set<std::string> ignored;
    for (size_t i = 0; i < entries.size(); ++i) {
      auto p = read_entry(entries[i], std::ssize(entries));
      const auto used = keys_with_effect(entries[i], p.kernel);
      for (const auto& member : entries[i].members()) {
        if (const auto key = lower_case(member.first); !used.contains(key)) ignored.insert(key);
      }
      indices += std::ssize(p.source.offsets) + std::ssize(p.target.offsets);
      if (indices > 4 * max_pattern_length)
        json.fail(fmt::format("has over {} indices in all", 4 * max_pattern_length));
      p.name = fmt::format(
          "{}-{}-{:04x}",
          as_word(p.name.empty() ? std::filesystem::path(path).stem().string() : p.name), i,
          fingerprint(p));
      all.push_back(std::make_shared<const sparse_pattern>(std::move(p)));
    }
    if (!ignored.empty()) {
      const bool one = ignored.size() == 1;
      warnings.push_back(fmt::format("'{}': the {} {} {} no effect here", path,
                                     one ? "key" : "keys", listed({ignored.begin(), ignored.end()}),
                                     one ? "has" : "have"));
    }
  }
  return all;
}

}  // namespace rafter
