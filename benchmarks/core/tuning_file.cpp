#include "rafter/benchmarks/core/tuning_file.hpp"

#include <cmath>
#include <set>

#include "rafter/benchmarks/core/json_members.hpp"
#include "rafter/benchmarks/support/output.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

void search_members(json_members json, tuned_case& c) {
  json.required("case", c.name);
  json.required("backend", c.backend);
  json.required("device", c.device);
  json.required("units", c.units);
  json.required("shape", c.shape, {1});
  json.required("default", c.defaults);
  json.required("candidates", c.candidates);
  json.optional("space", c.space);
  if (!json.holds("winner", c.winner.has_value())) return;
  auto& [configuration, gain] = c.winner ? *c.winner : c.winner.emplace();
  json.required("winner", configuration);
  json.required("gain", gain.centre, {-INFINITY, INFINITY});
  json.required("low", gain.low, {-INFINITY, INFINITY});
  json.required("high", gain.high, {-INFINITY, INFINITY});
}

void trial_members(json_members json, trial& t) {
  json.required("configuration", t.configuration);
  json.optional("verified", t.verified);
  json.if_set("error", t.error);
}

void write_trial(json_writer& json, trial t) {
  std::vector<double> milliseconds;
  milliseconds.reserve(t.seconds.size());
  for (const double seconds : t.seconds) milliseconds.push_back(seconds * 1e3);
  records measurements{{"name", "value", "unit"}};
  if (!milliseconds.empty()) measurements.rows.push_back({"time", median(milliseconds), "ms"});
  measurements.rows.push_back({"relative_time", t.relative, ""});

  trial_members(json_members(json), t);
  json.key("times").object([&] { json.member("runtimes", milliseconds); });
  json.member("invalidity", t.error.empty() ? "correct" : "correctness");
  json.member("correctness", t.error.empty() ? 1 : 0);
  measurements.write(json.key("measurements"));
  json.member("objectives", std::vector{"time"});
}

}  // namespace

void merge_search(std::vector<tuned_case>& saved, tuned_case search) {
  const auto old = std::find_if(saved.begin(), saved.end(),
                                [&](const auto& c) { return c.same_search_as(search); });
  if (old == saved.end()) return saved.push_back(std::move(search));
  std::set<tuning_values> tried;
  bool wrong = false;
  for (const auto& t : search.trials) {
    tried.insert(t.configuration);
    wrong = wrong || !t.error.empty();
  }
  for (const auto& t : old->trials) {
    if (!tried.contains(t.configuration)) search.trials.push_back(t);
  }
  if (!search.winner && !wrong) search.winner = old->winner;
  *old = std::move(search);
}

std::string to_t4(std::vector<tuned_case> cases) {
  std::vector<std::pair<size_t, const trial*>> trials;
  for (size_t i = 0; i < cases.size(); ++i) {
    for (const auto& t : cases[i].trials) trials.emplace_back(i, &t);
  }
  json_writer json;
  json.object([&] {
    json.member("schema_version", "1.0.0");
    json.key("metadata").object([&] {
      json.member("rafter_format", "1");
      json.member("timeunit", "milliseconds");
      json_members(json).required("searches", cases, search_members);
    });
    json.key("results").array(trials, [&](const auto& entry) {
      json.object([&] {
        json.member("case", cases[entry.first].name);
        json.member("search", entry.first);
        write_trial(json, *entry.second);
      });
    });
  });
  return json.str();
}

std::vector<tuned_case> read_tuning(const std::string& path) {
  const auto json =
      json_node::parse(read_file(path, GiB), "a file of 'rafter tune'", {json_kind::tuning});
  const auto metadata = json.is_object() ? json.find("metadata") : std::nullopt;
  if (!metadata || !metadata->find("rafter_format")) json.fail("is not a file of 'rafter tune'");
  if (metadata->text_at("rafter_format") != "1") json.fail("needs a newer version of rafter");

  std::vector<tuned_case> cases;
  json_members(*metadata).required("searches", cases, search_members);
  for (const auto& r : json.at("results").items()) {
    trial t;
    trial_members(json_members(r), t);
    for (const auto& time : r.at("times").at("runtimes").items())
      t.seconds.push_back(time.number(1e-12, 1e12) / 1e3);
    for (const auto& m : r.at("measurements").items()) {
      if (m.text_at("name") == "relative_time") t.relative = m.at("value").number(1e-9, 1e9);
    }
    cases[r.at("search").integer(0, std::ssize(cases) - 1)].trials.push_back(t);
  }
  return cases;
}

}  // namespace rafter
