#pragma once

#include "rafter/benchmarks/core/json_members.hpp"
#include "rafter/benchmarks/core/result.hpp"

// The members of a result file that are both written and read back.
namespace rafter {

inline void roof_members(json_members json, roofs& measured) {
  json.required("bandwidth", measured.bandwidth, [](json_members item, bandwidth_roof& roof) {
    item.required("level", roof.level);
    item.optional("probe", roof.probe);
    item.required("bytes_per_second", roof.bytes_per_second, {1});
  });
  json.required("flops_per_second", measured, [](json_members by_type, roofs& r) {
    by_type.required("f32", r.f32_flops_per_second);
    by_type.required("f64", r.f64_flops_per_second);
  });
}

inline void platform_members(json_members json, platform& p) {
  static constexpr number_range capacity{0, 0x1p50};
  machine& m = p.facts;
  json.required("backend", p.backend);
  json.optional("host", p.host);
  json.required("device", m.name);
  json.optional("gpu", m.gpu);
  json.required("sockets", m.sockets);
  int threads = m.gpu ? m.units * m.unit_threads : m.units;
  json.required("threads", threads);
  if (m.gpu) json.required("multiprocessors", m.units);
  m.units = std::max(1, m.gpu ? m.units : threads);
  if (m.gpu) m.unit_threads = threads / m.units;
  json.if_set("cores", p.cores);
  json.if_set(m.gpu ? "visible_gpus" : "socket_cores", p.capacity);
  json.if_set("socket_numbers", p.socket_numbers);
  json.if_set("core_kinds", m.core_kinds);
  json.optional("binding", p.binding);
  json.required("memory_bytes", m.memory_bytes, capacity);
  json.required("line_bytes", m.line_bytes);
  json.required("caches", m.caches, [](json_members item, cache_level& cache) {
    item.required("level", cache.level);
    item.required("bytes", cache.bytes, capacity);
    item.required("count", cache.count);
  });
  json.required("roofs", p.measured, roof_members);
  json.if_set("peak_bytes_per_second", m.peak_bytes_per_second, {1});
  json.if_set("energy_domains", p.energy_domains);
  json.if_set("energy_missing", p.energy_missing);
  json.required("labels", p.labels);
}

inline void suite_members(json_members json, suite_facts& suite) {
  json.required("name", suite.name);
  json.optional("size_rule_kept", suite.size_rule_kept);
  json.required("skipped", suite.skipped);
}

inline void profile_members(json_members json, profile_facts& profile) {
  json.optional("command", profile.command);
  json.if_set("failure", profile.failure);
  json.required("seconds", profile.seconds);
  json.required("outside_seconds", profile.outside_seconds);
  json.required("added_seconds", profile.added_seconds);
  json.if_set("machine", profile.machine);
  json.if_set("missing", profile.missing);
  json.optional("regions", profile.regions, [](json_members item, region_total& region) {
    item.required("name", region.name);
    item.required("calls", region.calls);
    item.required("seconds", region.seconds);
    item.required("kernel_seconds", region.kernel_seconds);
  });
}

inline void context_members(json_members json, run_result& run) {
  auto& [version, commit, compiler, flags, debug, libraries, project_commit] = run.build;
  json.optional("date", run.date);
  json.optional("executable", run.executable);
  json.optional("rafter_version", version);
  if (json.holds("rafter_commit", project_commit.has_value())) {
    json.optional("commit", project_commit ? *project_commit : project_commit.emplace());
    json.optional("rafter_commit", commit);
  } else {
    json.optional("commit", commit);
  }
  json.optional("compiler", compiler);
  json.optional("flags", flags);
  json.required("versions", libraries);
  json.optional("partial", run.partial);
  json.if_set("predicted", run.predicted);
  json.if_set("rafter_duration_seconds", run.duration_seconds);
}

/// Those that all the rows of a case repeat.
inline void case_members(json_members json, case_result& c, bool of_profile) {
  json.required("run_name", c.name);
  json.required("family", c.family);
  json.required("kernel", c.kernel);
  json.required("shape", c.shape, {1});
  json.optional("storage", c.storage);
  json.required("steps", c.steps);
  json.required("footprint_bytes", c.footprint_bytes);
  json.required("tuning", c.tuning, {-9e18});
  json.if_set("tuned_from", c.tuned_from);
  json.if_set("group_drift", c.group_drift);
  json.if_set("views", c.views, [](json_members item, view_traffic& view) {
    item.required("label", view.label);
    item.required("read_bytes", view.read_bytes);
    item.required("written_bytes", view.written_bytes);
    item.if_set("pattern", view.pattern);
    item.if_set("stride_bytes", view.stride_bytes);
  });
  json.if_set("bound", c.bound);
  if (!of_profile) return;
  json.optional("findings", c.findings, [](json_members item, kernel_finding& finding) {
    item.required("kind", finding.kind);
    item.optional("view", finding.view);
    item.required("text", finding.text);
  });
}

}  // namespace rafter
