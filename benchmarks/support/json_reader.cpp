#include "rafter/benchmarks/support/json_reader.hpp"

#include <fmt/format.h>
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>

#include <algorithm>
#include <cmath>

#include "rafter/benchmarks/support/text.hpp"

namespace rafter {

struct json_node::document {
  input_file file;
  rapidjson::Document root;
};

namespace {

using rapidjson::Value;

const Value& held(const void* value) { return *static_cast<const Value*>(value); }
std::string_view view(const Value& text) { return {text.GetString(), text.GetStringLength()}; }

inline bool same_key(std::string_view a, std::string_view b) {
  return a.size() == b.size() && std::equal(a.begin(), a.end(), b.begin(), [](char x, char y) {
           return x == y || lower_letter(x) == lower_letter(y);
         });
}

/// Searches only as deep as any reader descends, since a file may nest without end.
std::optional<std::string> path_to(const Value& from, const void* target, int depth) {
  if (&from == target) return "";
  if (depth > 0 && from.IsObject()) {
    for (const auto& member : from.GetObject()) {
      if (const auto rest = path_to(member.value, target, depth - 1))
        return fmt::format(".{}{}", view(member.name), *rest);
    }
  }
  for (unsigned i = 0; depth > 0 && from.IsArray() && i < from.Size(); ++i) {
    if (const auto rest = path_to(from[i], target, depth - 1))
      return fmt::format("[{}]{}", i, *rest);
  }
  return std::nullopt;
}

/// Where Google Benchmark's JSON begins among a program's own output, or npos.
size_t start_of_results(const std::string& text) {
  const size_t key = text.find("\"context\"");
  const size_t brace = key == 0 ? std::string::npos : text.find_last_not_of(" \t\r\n", key - 1);
  return key != std::string::npos && brace != std::string::npos && text[brace] == '{' &&
                 (brace == 0 || text[brace - 1] == '\n')
             ? brace
             : std::string::npos;
}

[[noreturn]] void refuse_syntax(const input_file& file, size_t at, const char* cause) {
  if (at > 0 && at >= file.text.size()) file.fail("not JSON, or cut short: it ends too soon");
  const auto before = std::string_view(file.text).substr(0, at);
  file.fail(fmt::format("not JSON at line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
                        at - before.rfind('\n'), cause));
}

/// By a key at the top, and perhaps one within it.
std::optional<std::pair<json_kind, const char*>> kind_of(const Value& root) {
  const auto has = [&](const char* key, const char* inner = nullptr) {
    if (!root.IsObject() || !root.HasMember(key)) return false;
    const Value& held = root[key].IsArray() && !root[key].Empty() ? root[key][0] : root[key];
    return inner == nullptr || (held.IsObject() && held.HasMember(inner));
  };
  using enum json_kind;
  if (has("context", "rafter_format")) return {{result, "a result file of rafter"}};
  if (has("metadata", "rafter_format")) return {{tuning, "a file of 'rafter tune'"}};
  if (has("rafter_network_format")) return {{network, "a file of 'rafter network'"}};
  if (has("portability")) return {{other, "the output of 'rafter report'"}};
  if (has("cases", "verdict")) return {{other, "the verdicts of 'rafter gate' or 'compare'"}};
  if (has("benchmarks", "states")) return {{nvbench, "a file of nvbench"}};
  if (has("benchmarks", "stats")) return {{other, "a file of pytest-benchmark"}};
  if (has("benchmarks")) return {{google_benchmark, "a file of Google Benchmark"}};
  if (has("ConfigurationSpace")) return {{space, "a search space in Kernel Tuner's T1 format"}};
  if (has("results", "configuration")) return {{other, "another tuner's T4 results"}};
  if (has("results", "command")) return {{other, "a file of hyperfine"}};
  return std::nullopt;
}

}  // namespace

bool looks_like_json(const input_file& file) {
  const auto text = std::string_view(file.text).substr(
      std::min(file.text.size(), file.text.find_first_not_of(" \t\r\n")));
  return text.starts_with('{') || text.starts_with('[') || text.starts_with("//") ||
         text.starts_with("/*") || start_of_results(file.text) != std::string::npos;
}

json_node json_node::parse(input_file file, const std::string& wanted,
                           std::initializer_list<json_kind> kinds) {
  const auto owner = std::make_shared<document>();
  constexpr unsigned flags = rapidjson::kParseIterativeFlag | rapidjson::kParseCommentsFlag |
                             rapidjson::kParseTrailingCommasFlag | rapidjson::kParseNanAndInfFlag;
  auto& root = owner->root;
  size_t start = 0;
  if (root.Parse<flags>(file.text.c_str()).HasParseError() &&
      start_of_results(file.text) != std::string::npos) {
    start = start_of_results(file.text);
    rapidjson::StringStream results(file.text.c_str() + start);
    if (!root.ParseStream < flags | rapidjson::kParseStopWhenDoneFlag > (results).HasParseError() &&
        file.text.find("\"benchmarks\"", start + results.Tell()) != std::string::npos)
      file.fail("it holds several runs; put each in a file of its own");
  }
  if (root.HasParseError())
    refuse_syntax(file, start + root.GetErrorOffset(), GetParseError_En(root.GetParseError()));
  if (const auto kind = kind_of(root);
      kind && std::find(kinds.begin(), kinds.end(), kind->first) == kinds.end())
    file.fail(fmt::format("it is {}, but this command needs {}", kind->second, wanted));
  owner->file.name = std::move(file.name);
  return {owner, static_cast<const Value*>(&root)};
}

bool json_node::is_object() const { return held(value_).IsObject(); }
bool json_node::is_array() const { return held(value_).IsArray(); }
bool json_node::is_text() const { return held(value_).IsString(); }
bool json_node::is_flag() const { return held(value_).IsBool(); }
bool json_node::is_number() const { return held(value_).IsNumber(); }
bool json_node::is_integer() const { return held(value_).IsInt64(); }

std::optional<json_node> json_node::find(std::string_view key) const {
  if (!is_object()) fail(fmt::format("must be an object, with {}", key));
  const Value* found = nullptr;
  for (const auto& member : held(value_).GetObject()) {
    if (!same_key(view(member.name), key)) continue;
    if (found != nullptr) fail(fmt::format("has {} twice", key));
    found = &member.value;
  }
  if (found == nullptr || found->IsNull()) return std::nullopt;
  return json_node(owner_, found);
}

json_node json_node::at(std::string_view key) const {
  if (auto found = find(key)) return *std::move(found);
  fail(fmt::format("lacks {}", key));
}

std::vector<json_node> json_node::items() const {
  if (!is_array()) fail("must be a list");
  std::vector<json_node> all;
  all.reserve(held(value_).Size());
  for (const auto& item : held(value_).GetArray()) all.push_back({owner_, &item});
  return all;
}

std::vector<std::pair<std::string_view, json_node>> json_node::members() const {
  if (!is_object()) fail("must be an object");
  std::vector<std::pair<std::string_view, json_node>> all;
  all.reserve(held(value_).MemberCount());
  for (const auto& member : held(value_).GetObject())
    all.emplace_back(view(member.name), json_node(owner_, &member.value));
  return all;
}

void json_node::allow_only(const std::vector<std::string>& keys) const {
  for (const auto& member : members()) {
    const auto matches = [&](const auto& key) { return same_key(key, member.first); };
    if (std::none_of(keys.begin(), keys.end(), matches))
      fail(fmt::format("has an unknown key '{}'{}", member.first, suggestion(member.first, keys)));
  }
}

std::string json_node::text() const {
  if (!is_text()) fail("must be text");
  return std::string(view(held(value_)));
}

bool json_node::flag() const {
  if (!is_flag()) fail("must be true or false");
  return held(value_).GetBool();
}

double json_node::number() const {
  if (is_number()) return held(value_).GetDouble();
  if (!is_text()) fail("must be a number");
  if (const auto value = to_number(text())) return *value;
  fail(fmt::format("must be a number, not '{}'", text()));
}

double json_node::number(double least, double most) const {
  const double value = number();
  if (value >= least && value <= most) return value;
  fail(fmt::format("must be {}from {:g} to {:g}, not {:g}",
                   value <= 0 && least > 0 ? "above 0, " : "", least, most, value));
}

int64_t json_node::integer(int64_t least, int64_t most) const {
  if (is_integer() && held(value_).GetInt64() >= least && held(value_).GetInt64() <= most)
    return held(value_).GetInt64();
  const double value = number(std::max(-9e18, 1.0 * least), std::min(9e18, 1.0 * most));
  if (value != std::floor(value)) fail(fmt::format("must be a whole number, not {}", value));
  return static_cast<int64_t>(value);
}

std::string json_node::text_at(std::string_view key, const std::string& absent) const {
  const auto found = find(key);
  return found ? found->text() : absent;
}

bool json_node::flag_at(std::string_view key) const {
  const auto found = find(key);
  return found && found->flag();
}

void json_node::fail(const std::string& cause) const {
  const auto path = path_to(owner_->root, value_, 8).value_or("");
  owner_->file.fail((path.empty() ? "it" : path.substr(path[0] == '.' ? 1 : 0)) + " " + cause);
}

}  // namespace rafter
