#include "rafter/benchmarks/select/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "rafter/benchmarks/core/family.hpp"
#include "rafter/benchmarks/host/topology.hpp"
#include "rafter/benchmarks/select/axis_choices.hpp"
#include "rafter/benchmarks/select/procurement.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/pattern.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/sparse_matrix.hpp"

namespace rafter {
namespace {

std::string word_of(const variant& v) {
  return fmt::format("{}/{}", v.family, v.outline.kernel.name);
}

void add_once(std::vector<std::string>& list, const std::string& text) {
  if (std::find(list.begin(), list.end(), text) == list.end()) list.push_back(text);
}

/// The kernels that a word names.
std::vector<std::string> kernels_named(const catalogue& from, const std::string& typed) {
  const auto word = lower_case(typed);
  const auto family = word.substr(0, word.find('/'));
  std::vector<std::string> families;
  std::vector<std::string> siblings;
  std::vector<std::string> found;
  for (const auto& kernel : kernel_words(from)) {
    const auto parts = split(kernel, "/");
    add_once(families, parts[0]);
    if (lower_case(parts[0]) != family) continue;
    siblings.push_back(parts[1]);
    if (word == family || word == lower_case(kernel)) found.push_back(kernel);
  }
  if (siblings.empty() && from.absent.contains(family)) return {};
  if (siblings.empty()) {
    throw input_error(fmt::format("unknown family '{}': choose from {}", family, joined(families)));
  }
  if (found.empty()) {
    throw input_error(
        fmt::format("unknown kernel '{}': {} has {}", typed, family, joined(siblings)));
  }
  return found;
}

std::vector<std::vector<axis>> parse_settings(const std::vector<std::string>& settings) {
  std::vector<std::vector<axis>> lists;
  std::set<std::string> names;
  for (const auto& setting : settings) {
    const auto sides = split(lower_case(setting), "=");
    if (sides.size() != 2 || !names.insert(sides[0]).second) {
      throw input_error(
          fmt::format("--set takes NAME=VALUE[,VALUE...], once a name, not '{}'", setting));
    }
    auto& values = lists.emplace_back();
    for (const auto& value : split(sides[1], ",")) {
      values.push_back({sides[0], parse_integer(value, sides[0], 0, int64_t{1} << 40)});
    }
  }
  return lists;
}

class selector {
 public:
  selector(const catalogue& from, const selection& chosen)
      : from_(from),
        user_(parse_axes(from, chosen.axes)),
        settings_(parse_settings(chosen.settings)),
        patterns_(read_patterns(chosen.pattern_files, result_.warnings)),
        matrices_(read_matrices(from, chosen)) {}

  bool beside_fields = false;  ///< Whether a selected family owns that axis.

  /// The user's axes override the entry's.
  void add(const suite_entry& entry) {
    auto choices = user_;
    choices.merge(parse_axes(from_, entry.axes));
    if (const auto gap = from_.absent.find(lower_case(split(entry.word, "/")[0]));
        gap != from_.absent.end())
      note(gap->second);
    for (const auto& kernel : kernels_named(from_, entry.word)) {
      std::vector<axis> offered;
      for (const auto& v : from_.variants) {
        if (word_of(v) != kernel) continue;
        const auto axes = compiled_axes(v);
        offered.insert(offered.end(), axes.begin(), axes.end());
        if (!wanted(v, axes, choices)) continue;
        if (beside_fields && !v.description->owns_fields) choices.erase("fields");
        for (const auto& input : inputs_for(v)) {
          expand(from_, v, choices, settings_, input, std::bind_front(&selector::take, this));
        }
      }
      note_absent_values(kernel, offered);
    }
  }

  void note(const std::string& text) { add_once(result_.notes, text); }

  selected_cases finish() {
    put_patterns_in_order();
    for (const auto& [name, choice] : user_) {
      for (const auto& value : choice.values) {
        if (!choice.all) require_a_case_with(value);
      }
    }
    for (const auto& values : settings_) require_a_case_with(values.front());
    if (result_.cases.empty()) {
      throw input_error("no case is selected" +
                        (result_.notes.empty() ? "" : ": " + result_.notes.front()));
    }
    return std::move(result_);
  }

 private:
  static std::string key(const axis& a) { return a.name + " " + a.text(); }

  std::vector<case_input> inputs_for(const variant& v) const {
    std::vector<case_input> own;
    if (v.description->takes_patterns && !patterns_.empty()) {
      for (const auto& p : patterns_) {
        if (p->kernel == v.outline.kernel.name) own.push_back({.pattern = p});
      }
    } else if (v.description->takes_matrices && !matrices_.empty()) {
      for (const auto& a : matrices_) own.push_back({.matrix = a});
    } else {
      own.emplace_back();
    }
    return own;
  }

  void put_patterns_in_order() {
    std::map<const sparse_pattern*, size_t> places{{nullptr, 0}};
    for (const auto& p : patterns_) places.emplace(p.get(), places.size());
    std::ranges::stable_sort(result_.cases, {},
                             [&](const auto& c) { return places.at(c.outline.pattern.get()); });
  }

  bool wanted(const variant& v, std::vector<axis> axes, const axis_choices& choices) const {
    const axis_options defaults{{"order", "left"},
                                {"type", std::string(v.description->default_type)},
                                {"backend", from_.backends.front()}};
    axes.push_back({"backend", v.backend});
    return std::all_of(axes.begin(), axes.end(), [&](const axis& a) {
      if (choices.contains(a.name)) return std::ranges::count(choices.at(a.name).values, a) > 0;
      if (a.name == "type" && !compiled_in(v, defaults.at("type"))) return true;
      return !defaults.contains(a.name) || defaults.at(a.name) == a.text();
    });
  }

  /// A user's kernel may exist only in the type that is not its family's default.
  bool compiled_in(const variant& v, const std::string& type) const {
    return std::any_of(from_.variants.begin(), from_.variants.end(), [&](const variant& other) {
      return other.outline.element_bytes == (type == "f32" ? 4 : 8) &&
             other.outline.kernel.name == v.outline.kernel.name && other.family == v.family;
    });
  }

  void take(benchmark_case c, const std::string& objection) {
    if (++considered_ > max_cases) {
      throw input_error(fmt::format("the lists multiply to more than {} cases", max_cases));
    }
    if (!objection.empty()) {
      add_once(result_.notes, objection);
      for (const auto& a : c.axes) objections_.emplace(key(a), objection);
      return;
    }
    for (const auto& a : c.axes) used_.insert(key(a));
    used_.insert({key({"pad", c.outline.pad}), key({"row_pad", c.outline.row_pad}),
                  key({"field_pad", c.outline.field_pad}), key({"on_ranks", c.outline.ranks})});
    if (names_.insert(c.name).second) result_.cases.push_back(std::move(c));
  }

  void note_absent_values(const std::string& kernel, const std::vector<axis>& offered) {
    for (const auto& entry : user_) {
      const auto on_axis = [&](const axis& a) { return a.name == entry.first; };
      if (entry.second.all || std::none_of(offered.begin(), offered.end(), on_axis)) continue;
      for (const auto& value : entry.second.values) {
        if (std::find(offered.begin(), offered.end(), value) != offered.end()) continue;
        const auto note = fmt::format("{} has no {}", kernel, key(value));
        add_once(result_.notes, note);
        objections_.emplace(key(value), note);
      }
    }
  }

  void require_a_case_with(const axis& value) const {
    if (used_.contains(key(value))) return;
    const auto objection = objections_.find(key(value));
    const auto cause = objection != objections_.end() ? objection->second
                       : result_.cases.empty() && !result_.notes.empty()
                           ? result_.notes.front()
                           : fmt::format("nothing that is selected has that {}", value.name);
    throw input_error(fmt::format("{} matches no case: {}", key(value), cause));
  }

  const catalogue& from_;
  axis_choices user_;
  std::vector<std::vector<axis>> settings_;
  selected_cases result_;
  pattern_list patterns_;
  matrix_list matrices_;
  size_t considered_ = 0;
  std::set<std::string> names_, used_;
  std::map<std::string, std::string> objections_;
};

/// The kernels that the user's files of patterns and matrices are for.
std::vector<suite_entry> file_entries(const catalogue& from, const selection& chosen) {
  std::vector<suite_entry> entries;
  for (const auto& v : from.variants) {
    const bool has_file = (v.description->takes_patterns && !chosen.pattern_files.empty()) ||
                          (v.description->takes_matrices && !chosen.matrix_files.empty());
    if (has_file && (entries.empty() || entries.back().word != word_of(v)) &&
        v.backend == from.backends.front())
      entries.push_back({word_of(v), {}});
  }
  return entries;
}

/// Those of its parts that the user's words name.
std::vector<suite_entry> procurement_entries(const catalogue& from, const selection& chosen,
                                             selector& picker) {
  const auto given = parse_axes(from, chosen.axes);
  const axis host{"backend", from.backends.back()};
  const bool on_host = given.contains("backend")
                           ? std::ranges::count(given.at("backend").values, host) > 0
                           : from.backends.size() == 1;
  auto [entries, skipped] = procurement_suite(on_host ? chosen.threads : 0);
  for (const auto& text : skipped) picker.note(text);
  std::ranges::copy(file_entries(from, chosen), std::back_inserter(entries));
  if (chosen.words.empty()) return entries;
  std::vector<suite_entry> named;
  for (const auto& word : chosen.words) {
    for (const auto& kernel : kernels_named(from, word)) {
      for (const auto& entry : entries) {
        if (kernel == entry.word || kernel.starts_with(entry.word + '/'))
          named.push_back({kernel, entry.axes});
      }
    }
  }
  return named;
}

}  // namespace

std::vector<std::string> kernel_words(const catalogue& from) {
  std::vector<std::string> words;
  for (const auto& v : from.variants) add_once(words, word_of(v));
  return words;
}

matrix_list read_matrices(const catalogue& from, const selection& chosen) {
  if (!chosen.matrices.empty() || from.read_matrix == nullptr) return chosen.matrices;
  matrix_list all;
  for (const auto& path : chosen.matrix_files) {
    all.push_back(std::make_shared<sparse_matrix>(
        from.read_matrix(path, describe_host(1).memory_bytes / chosen.node_ranks)));
  }
  return all;
}

selected_cases select(const catalogue& from, const selection& chosen) {
  selector picker(from, chosen);
  std::vector<suite_entry> entries = from.suite;
  if (chosen.procurement) {
    entries = procurement_entries(from, chosen, picker);
  } else if (auto own = file_entries(from, chosen); chosen.words.empty() && !own.empty()) {
    entries = std::move(own);
  } else if (!chosen.words.empty() || !chosen.filter.empty() || entries.empty()) {
    entries.clear();
    for (const auto& word : chosen.words.empty() ? kernel_words(from) : chosen.words)
      entries.push_back({word, {}});
  }
  for (const auto& entry : entries) {
    for (const auto& kernel : kernels_named(from, entry.word)) {
      picker.beside_fields |= std::ranges::any_of(from.variants, [&](const variant& v) {
        return v.description->owns_fields && word_of(v) == kernel;
      });
    }
  }
  for (const auto& entry : entries) picker.add(entry);
  auto result = picker.finish();
  for (auto& c : result.cases) c.by_rules = chosen.procurement;
  if (!chosen.filter.empty()) {
    const pattern wanted(chosen.filter, "--filter");
    std::erase_if(result.cases, [&](const auto& c) { return !wanted.found_in(c.name); });
    if (result.cases.empty())
      throw input_error(fmt::format("--filter '{}' matches no selected case", chosen.filter));
  }
  if (!chosen.excluded.empty()) {
    const pattern unwanted(chosen.excluded, "--benchmark_filter");
    std::erase_if(result.cases, [&](const auto& c) { return unwanted.found_in(c.name); });
    if (result.cases.empty()) throw input_error("--benchmark_filter drops every selected case");
  }
  return result;
}

}  // namespace rafter
