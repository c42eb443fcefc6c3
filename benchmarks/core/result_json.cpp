#include "rafter/benchmarks/core/result_json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "rafter/benchmarks/core/combined_ranks.hpp"
#include "rafter/benchmarks/core/curves.hpp"
#include "rafter/benchmarks/core/labels.hpp"
#include "rafter/benchmarks/core/ranking.hpp"
#include "rafter/benchmarks/support/json.hpp"

namespace rafter {
namespace {

void write_roofs(json_writer& json, const roofs& measured) {
  json.key("bandwidth").array(measured.bandwidth, [&](const bandwidth_roof& roof) {
    json.object([&] {
      json.member("level", roof.level);
      json.member("probe", roof.probe);
      json.member("bytes_per_second", roof.bytes_per_second);
    });
  });
  json.key("flops_per_second").object([&] {
    json.member("f32", measured.f32_flops_per_second);
    json.member("f64", measured.f64_flops_per_second);
  });
}

void write_platform(json_writer& json, const platform& p, size_t rank) {
  const machine& m = p.facts;
  json.member("backend", p.backend);
  json.member("rank", rank);
  json.member("host", p.host);
  json.member("device", m.name);
  json.member("gpu", m.gpu);
  json.member("sockets", m.sockets);
  json.member("threads", m.gpu ? m.units * m.unit_threads : m.units);
  if (m.gpu) json.member("multiprocessors", m.units);
  if (!m.core_kinds.empty()) json.member("core_kinds", m.core_kinds);
  json.member("binding", p.binding);
  json.member("memory_bytes", m.memory_bytes);
  json.member("line_bytes", m.line_bytes);
  json.key("caches").array(m.caches, [&](const cache_level& cache) {
    json.object([&] {
      json.member("level", cache.level);
      json.member("bytes", cache.bytes);
      json.member("count", cache.count);
    });
  });
  json.key("roofs").object([&] { write_roofs(json, p.measured); });
  if (m.peak_bytes_per_second) json.member("peak_bytes_per_second", *m.peak_bytes_per_second);
  json.member("labels", p.labels);
}

void write_context(json_writer& json, const run_result& run) {
  json.member("date", run.date);
  json.member("host_name", run.platforms.front().host);
  json.member("executable", run.executable);
  json.member("num_cpus", run.platforms.front().facts.units);
  const machine& first = run.platforms.front().facts;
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
  json.member("rafter_version", run.build.version);
  json.member("commit", run.build.project_commit.value_or(run.build.commit));
  if (run.build.project_commit) json.member("rafter_commit", run.build.commit);
  json.member("compiler", run.build.compiler);
  json.member("flags", run.build.flags);
  json.member("versions", run.build.libraries);
  json.member("partial", run.partial);
  for (const auto& [key, value] : run.context) json.member(key, value);
  if (run.predicted) json.member("predicted", true);
  if (const auto& suite = run.suite) {
    json.key("rafter_suite").object([&] {
      json.member("name", suite->name);
      json.member("size_rule_kept", suite->size_rule_kept);
      json.member("skipped", suite->skipped);
    });
  }
  if (const auto& profile = run.profile) {
    json.key("profile").object([&] {
      json.member("command", profile->command);
      if (!profile->failure.empty()) json.member("failure", profile->failure);
      json.member("seconds", profile->seconds);
      json.member("outside_seconds", profile->outside_seconds);
      json.member("added_seconds", profile->added_seconds);
      if (!profile->machine.empty()) json.member("machine", profile->machine);
      if (!profile->missing.empty()) json.member("missing", profile->missing);
      json.key("regions").array(profile->regions, [&](const region_total& region) {
        json.object([&] {
          json.member("name", region.name);
          json.member("calls", region.calls);
          json.member("seconds", region.seconds);
          json.member("kernel_seconds", region.kernel_seconds);
        });
      });
    });
  }
  std::vector<std::pair<const platform*, size_t>> entries;
  for (const auto& p : run.platforms) {
    for (size_t r = 0; r < std::max<size_t>(1, p.ranks.size()); ++r)
      entries.emplace_back(p.ranks.empty() ? &p : &p.ranks[r], r);
  }
  json.key("platforms").array(entries, [&](const auto& entry) {
    json.object([&] { write_platform(json, *entry.first, entry.second); });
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

class row_writer {
 public:
  row_writer(json_writer& json, const run_result& run, const case_result& result)
      : json_(json), run_(run), case_(result), slow_(slow_ranks(result)) {}

  void write() {
    if (case_.error) {
      json_.object([&] {
        identify("", 0);
        json_.member("error_occurred", true);
        json_.member("error_message", *case_.error);
        // Google Benchmark's readers expect a time in every row.
        figures({}, 0);
      });
      return;
    }
    for (size_t i = 0; i < case_.repetitions.size(); ++i) {
      json_.object([&] {
        identify("", i);
        figures(case_.repetitions[i], case_.batch);
      });
    }
    if (case_.repetitions.size() < 2) return;
    aggregate("mean", case_.mean());
    aggregate("median", case_.median());
    aggregate("stddev", case_.standard_deviation());
  }

 private:
  void aggregate(const std::string& name, const repetition& summary) {
    json_.object([&] {
      identify(name, 0);
      figures(summary, std::ssize(case_.repetitions));
      if (name == "median" && case_.has("bytes_per_second"))
        json_.member("best_bytes_per_second", case_.best_rate("bytes_per_second"));
      if (const auto rates = rank_rates(case_); name == "median" && !rates.empty())
        json_.member("rank_bytes_per_second", rates);
    });
  }

  void identify(const std::string& aggregate_name, size_t index) {
    const bool single = aggregate_name.empty();
    json_.member("name", single ? case_.name : case_.name + "_" + aggregate_name);
    json_.member("family_index", &case_ - run_.cases.data());
    json_.member("per_family_instance_index", 0);
    json_.member("run_name", case_.name);
    json_.member("run_type", run_.predicted ? "prediction" : single ? "iteration" : "aggregate");
    json_.member("repetitions", case_.repetitions.size());
    if (single) {
      json_.member("repetition_index", index);
    } else {
      json_.member("aggregate_name", aggregate_name);
      json_.member("aggregate_unit", "time");
    }
    if (case_.axis_text("threads").empty()) json_.member("threads", 1);
    const size_t ranks = run_.platforms.front().ranks.size();
    json_.member("platform", case_.platform * std::max<size_t>(1, ranks));
    if (ranks > 0) {
      json_.member("ranks", ranks);
      json_.member("slow_ranks", slow_);
    }
    json_.member("backend", run_.platforms[case_.platform].backend);
    json_.member("family", case_.family);
    json_.member("kernel", case_.kernel);
    for (const auto& a : case_.axes) {
      const bool elsewhere =
          a.name == "shape" || a.name == "backend" || case_.tuning.contains(a.name);
      if (!elsewhere) json_.member(a.name, a.value);
    }
    json_.member("shape", case_.shape);
    json_.member("shape_given", !case_.axis_text("shape").empty());
    json_.member("storage", case_.storage);
    json_.member("steps", case_.steps);
    json_.member("footprint_bytes", case_.footprint_bytes);
    json_.member("tuning", case_.tuning);
    if (!case_.tuned_from.empty()) json_.member("tuned_from", case_.tuned_from);
    if (case_.group_drift > 0) json_.member("group_drift", case_.group_drift);
    if (case_.has("prediction_error"))
      json_.member("prediction_error_basis",
                   prediction_error_basis(run_.platforms[case_.platform].facts.gpu));
    if (!case_.views.empty()) {
      json_.key("views").array(case_.views, [&](const view_traffic& view) {
        json_.object([&] {
          json_.member("label", view.label);
          json_.member("read_bytes", view.read_bytes);
          json_.member("written_bytes", view.written_bytes);
          if (!view.pattern.empty()) json_.member("pattern", view.pattern);
          if (view.stride_bytes > 0) json_.member("stride_bytes", view.stride_bytes);
        });
      });
    }
    if (!case_.bound.empty()) json_.member("bound", case_.bound);
    if (run_.profile) {
      json_.key("findings").array(case_.findings, [&](const kernel_finding& finding) {
        json_.object([&] {
          json_.member("kind", finding.kind);
          json_.member("view", finding.view);
          json_.member("text", finding.text);
        });
      });
    }
    if (!case_.labels.empty())
      json_.member("label", fmt::format("{}", fmt::join(case_.labels, " ")));
  }

  void figures(const repetition& r, int64_t iterations) {
    json_.member("iterations", iterations);
    // The waiting thread's own CPU time means nothing for a kernel, so both are wall time.
    json_.member("real_time", r.seconds * 1e9);
    json_.member("cpu_time", r.seconds * 1e9);
    json_.member("time_unit", "ns");
    for (const auto& [name, value] : r.values) {
      name == "calls" ? json_.member(name, static_cast<int64_t>(value)) : json_.member(name, value);
    }
    if (!r.rank_seconds.empty())
      json_.key("rank_times").array(r.rank_seconds, [&](double seconds) {
        json_.value(seconds * 1e9);
      });
  }

  json_writer& json_;
  const run_result& run_;
  const case_result& case_;
  std::vector<size_t> slow_;
};

}  // namespace

std::string to_json(const run_result& run) {
  json_writer json;
  json.object([&] {
    json.key("context").object([&] { write_context(json, run); });
    // Other readers of Google Benchmark's files would take a predicted row for a measured one.
    json.key(run.predicted ? "predictions" : "benchmarks")
        .array(run.cases, [&](const case_result& c) { row_writer(json, run, c).write(); });
    json.key("summary").array(run.profile ? std::vector<ranking>() : rank_variants(run),
                              [&](const ranking& r) { write_ranking(json, run, r); });
    if (const auto curves = scaling_curves(cases_of(run)); !curves.empty())
      json.key("scaling").array(curves, [&](const curve& c) { write_scaling(json, c); });
  });
  return json.str();
}

}  // namespace rafter
