#include "rafter/benchmarks/core/result_file.hpp"

#include <algorithm>

#include "rafter/benchmarks/core/curves.hpp"
#include "rafter/benchmarks/core/ranking.hpp"
#include "rafter/benchmarks/core/result_members.hpp"
#include "rafter/benchmarks/core/sustained.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

void write_context(json_writer& json, run_result run) {
  context_members(json_members(json), run);
  const machine& first = run.platforms.front().facts;
  json.member("host_name", run.platforms.front().host);
  json.member("num_cpus", first.units);
  json.key("caches").array(first.caches, [&](const cache_level& cache) {
    const int count = std::max(1, cache.count);
    json.object([&] {
      json.member("type", cache.level == 1 ? "Data" : "Unified");
      json.member("level", cache.level);
      json.member("size", cache.bytes / count);
      json.member("num_sharing", ceil_div(first.units, count));
    });
  });
  json.member("library_build_type", run.build.debug ? "debug" : "release");
  json.member("rafter_format", "1");
  for (const auto& [key, value] : run.context) json.member(key, value);
  json_members(json).if_set("rafter_suite", run.suite, suite_members);
  json_members(json).if_set("profile", run.profile, profile_members);
  json.key("platforms").array(run.platforms, [&](const platform& all) {
    int rank = 0;
    auto each = all.ranks.empty() ? std::vector{all} : all.ranks;
    for (auto& p : each) {
      json.object([&] {
        json.member("rank", rank++);
        platform_members(json_members(json), p);
      });
    }
  });
}

void write_ranking(json_writer& json, const run_result& run, const ranking& r) {
  json.object([&] {
    json.member("problem", r.problem);
    json.member("backend", run.platforms[r.fastest().platform].backend);
    json.key("variants").array(r.cases, [&](const case_result* c) {
      json.object([&] {
        const factor cost = r.cost_over(*c, r.fastest());
        json.member("name", c->name);
        json.member("cost", cost.value);
        json.member("uncertainty", cost.value * cost.uncertainty);
        json.member("low", cost.low());
        json.member("high", cost.high());
      });
    });
  });
}

void write_scaling(json_writer& json, const curve& c) {
  json.object([&] {
    json.member("name", c.name);
    json.key("cases").array(c.cases, [&](const case_result* point) { json.value(point->name); });
    json.member("saturating_threads", threads_of(saturating(c)));
  });
}

void write_case(json_writer& json, const run_result& run, case_result& c) {
  const platform& on = run.platforms[c.platform];
  if (c.axis_text("threads").empty()) json.member("threads", 1);
  json.member("platform", c.platform * std::max<size_t>(1, on.ranks.size()));
  json.member("backend", on.backend);
  case_members(json_members(json), c, run.profile.has_value());
  for (const auto& a : c.axes) {
    const bool elsewhere = a.name == "shape" || a.name == "backend" || c.tuning.contains(a.name);
    if (!elsewhere) json.member(a.name, a.value);
  }
  json.member("shape_given", !c.axis_text("shape").empty());
  if (c.has(metric::prediction_error))
    json.member("prediction_error_basis", prediction_error_basis(on.facts.gpu));
  if (!c.labels.empty()) json.member("label", joined(c.labels, " "));
  if (c.error) {
    json.member("error_occurred", true);
    json.member("error_message", *c.error);
  }
}

void write_figures(json_writer& json, const repetition& r) {
  // The waiting thread's own CPU time means nothing for a kernel, so both are wall time.
  json.member("real_time", r.seconds * 1e9);
  json.member("cpu_time", r.seconds * 1e9);
  json.member("time_unit", "ns");
  for (const auto& [name, value] : r.values) {
    metric_named(name).unit == "count" ? json.member(name, static_cast<int64_t>(value))
                                       : json.member(name, value);
  }
  if (!r.rank_seconds.empty())
    json.key("rank_times").array(r.rank_seconds, [&](double time) { json.value(time * 1e9); });
}

void write_rows(json_writer& json, const run_result& run, size_t place) {
  case_result c = run.cases[place];
  const auto slow = slow_ranks(c);
  int index = 0;
  const auto row = [&](const repetition& r, const std::string& aggregate) {
    json.object([&] {
      const bool single = aggregate.empty();
      json.member("name", single ? c.name : c.name + "_" + aggregate);
      json.member("family_index", place);
      json.member("per_family_instance_index", 0);
      json.member("run_type", run.predicted ? "prediction" : single ? "iteration" : "aggregate");
      json.member("repetitions", c.repetitions.size());
      if (single) {
        json.member("repetition_index", index++);
      } else {
        json.member("aggregate_name", aggregate);
        json.member("aggregate_unit", "time");
      }
      if (const size_t ranks = run.platforms.front().ranks.size(); ranks > 0) {
        json.member("ranks", ranks);
        json.member("slow_ranks", slow);
      }
      write_case(json, run, c);
      json.member("iterations", c.error ? 0 : single ? c.batch : std::ssize(c.repetitions));
      write_figures(json, r);
      if (aggregate != "median" || !c.has(metric::bytes_per_second)) return;
      json.member("best_bytes_per_second", c.best_rate(metric::bytes_per_second));
      if (const auto rates = rank_rates(c); !rates.empty())
        json.member("rank_bytes_per_second", rates);
    });
  };
  // Google Benchmark's readers expect a time in every row.
  if (c.error) return row({}, "");
  for (const auto& r : c.repetitions) row(r, "");
  if (c.repetitions.size() < 2) return;
  row(c.mean(), "mean");
  row(c.median(), "median");
  row(c.standard_deviation(), "stddev");
}

}  // namespace

std::string to_json(const run_result& run) {
  json_writer json;
  json.object([&] {
    json.key("context").object([&] { write_context(json, run); });
    // Other readers of Google Benchmark's files would take a predicted row for a measured one.
    json.key(run.predicted ? "predictions" : "benchmarks").array(run.cases, [&](const auto& c) {
      write_rows(json, run, &c - run.cases.data());
    });
    json.key("summary").array(run.profile ? std::vector<ranking>() : rank_variants(run),
                              [&](const ranking& r) { write_ranking(json, run, r); });
    if (const auto curves = scaling_curves(cases_of(run)); !curves.empty())
      json.key("scaling").array(curves, [&](const curve& c) { write_scaling(json, c); });
    if (run.duration_seconds == 0) return;
    json.key("sustained")
        .array(sustained_rates(cases_of(run), run.duration_seconds), [&](const sustained_rate& r) {
          json.object([&] {
            json.member("name", r.of->name);
            json.member("first_rate", r.first);
            json.member("sustained_rate", r.sustained);
            json.member("ratio", r.sustained / r.first);
          });
        });
  });
  return json.str();
}

}  // namespace rafter
