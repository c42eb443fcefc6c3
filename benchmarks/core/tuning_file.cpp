#include "rafter/benchmarks/core/tuning_file.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "rafter/benchmarks/core/result_reader.hpp"
#include "rafter/benchmarks/support/json.hpp"

namespace rafter {
namespace {

void write_search(json_writer& json, const tuned_case& c) {
  json.member("case", c.name);
  json.member("backend", c.backend);
  json.member("device", c.device);
  json.member("units", c.units);
  json.member("shape", c.shape);
  json.member("default", c.defaults);
  json.member("candidates", c.candidates);
  json.member("space", c.space);
  if (!c.winner) return;
  json.member("winner", c.winner->configuration);
  json.member("gain", c.winner->gain.centre);
  json.member("low", c.winner->gain.low);
  json.member("high", c.winner->gain.high);
}

void write_trial(json_writer& json, const trial& t) {
  std::vector<double> milliseconds;
  milliseconds.reserve(t.seconds.size());
  for (const double seconds : t.seconds) milliseconds.push_back(seconds * 1e3);
  std::vector<std::tuple<const char*, double, const char*>> measurements{
      {"relative_time", t.relative, ""}};
  if (!milliseconds.empty())
    measurements.insert(measurements.begin(), {"time", median(milliseconds), "ms"});

  json.member("configuration", t.configuration);
  json.key("times").object([&] { json.member("runtimes", milliseconds); });
  json.member("invalidity", t.error.empty() ? "correct" : "correctness");
  json.member("correctness", t.error.empty() ? 1 : 0);
  json.member("verified", t.verified);
  if (!t.error.empty()) json.member("error", t.error);
  json.key("measurements").array(measurements, [&](const auto& m) {
    json.object([&] {
      json.member("name", std::get<0>(m));
      json.member("value", std::get<1>(m));
      json.member("unit", std::get<2>(m));
    });
  });
  json.member("objectives", std::vector{"time"});
}

tuning_values parse_configuration(const json_node& json) {
  tuning_values values;
  for (const auto& [name, value] : json.members()) values[std::string(name)] = value.integer(0);
  return values;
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

std::string to_t4(const std::vector<tuned_case>& cases) {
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
      json.key("searches").array(cases, [&](const tuned_case& c) {
        json.object([&] { write_search(json, c); });
      });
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
  for (const auto& s : metadata->at("searches").items()) {
    auto& c = cases.emplace_back(tuned_case{s.at("case").text(),
                                            s.at("backend").text(),
                                            s.at("device").text(),
                                            s.at("units").integer(),
                                            {},
                                            parse_configuration(s.at("default")),
                                            s.at("candidates").integer(0),
                                            s.text_at("space")});
    c.shape = parse_extents(s.at("shape"));
    if (const auto winner = s.find("winner"))
      c.winner = {parse_configuration(*winner),
                  {s.at("gain").number(), s.at("low").number(), s.at("high").number()}};
  }
  for (const auto& r : json.at("results").items()) {
    trial t{parse_configuration(r.at("configuration")),
            {},
            1,
            r.flag_at("verified"),
            r.text_at("error")};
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
