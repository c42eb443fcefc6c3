#include "rafter/benchmarks/predict/views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

/// Flops a useful byte, and Gflop/s.
xy position(const case_result& c) {
  const auto typical = c.median();
  const auto& values = typical.values;
  return {values.at(metric::flops) / values.at(metric::useful_bytes),
          values.at(metric::flops) / typical.seconds / 1e9};
}

std::vector<std::pair<std::string, double>> compute_roofs(const roofs& r) {
  std::vector<std::pair<std::string, double>> all{{"f32", r.f32_flops_per_second},
                                                  {"f64", r.f64_flops_per_second}};
  std::erase_if(all, [](const auto& roof) { return roof.second <= 0; });
  return all;
}

std::string bound_of(const case_result& c, const roofs& r) {
  const double ceiling = r.flops_per_second(c.axis_text("type") == "f32" ? 4 : 8);
  return position(c).x * r.bandwidth.back().bytes_per_second < ceiling ? "memory" : "compute";
}

/// Returns a machine's tables, and adds the same figures to the records.
std::string roofline_tables(const roofline_machine& m, records& roof_rows, records& case_rows) {
  text_table roof_table({"roof", "source", "GB/s", "Gflop/s", "f32 ridge", "f64 ridge"}, 2);
  for (const auto& roof : m.limits.bandwidth) {
    const auto ridge = [&](double flops) {
      return flops > 0 ? format_number(flops / roof.bytes_per_second) : "";
    };
    roof_table.add_row({roof.level, roof.probe, gigabytes(roof.bytes_per_second), "",
                        ridge(m.limits.f32_flops_per_second),
                        ridge(m.limits.f64_flops_per_second)});
    roof_rows.rows.push_back({m.name, m.basis, roof.level, roof.probe, roof.bytes_per_second, {}});
  }
  for (const auto& [type, rate] : compute_roofs(m.limits)) {
    roof_table.add_row({type, "", "", gigabytes(rate)});
    roof_rows.rows.push_back({m.name, m.basis, type, {}, {}, rate});
  }
  text_table case_table({"case", "bound", "flop/B", "Gflop/s", "GB/s", "of roof"}, 2);
  for (const auto* c : m.cases) {
    const xy at = position(*c);
    const double rate = c->median().values.at(metric::bytes_per_second);
    const double share = c->median().values.at(metric::roofline_efficiency);
    const auto bound = bound_of(*c, m.limits), labels = joined(c->labels, " ");
    case_table.add_row({brief_name(*c), bound, format_number(at.x), format_number(at.y),
                        gigabytes(rate), percent(share)},
                       labels);
    case_rows.rows.push_back(
        {m.name, m.basis, c->name, at.x, at.y * 1e9, rate, share, bound, labels});
  }
  return wrapped(fmt::format("{} ({})", m.name, m.basis)) + roof_table.str() +
         (m.cases.empty() ? "" : "\n" + case_table.str()) + "\n";
}

void draw_roofs(chart& c, const roofline_machine& m, int colour, bool with_caches) {
  const double top = std::max(m.limits.f32_flops_per_second, m.limits.f64_flops_per_second) / 1e9;
  double fastest = 0;
  for (auto roof = m.limits.bandwidth.rbegin(); roof != m.limits.bandwidth.rend(); ++roof) {
    const bool memory = roof == m.limits.bandwidth.rbegin();
    if (!memory && !with_caches) break;
    const double slope = roof->bytes_per_second / 1e9;
    fastest = std::max(fastest, slope);
    const double left = std::max(c.x.low, c.y.low / slope);
    const std::vector<xy> ends{{left, left * slope}, {top / slope, top}};
    const auto name = m.basis == "measured" || m.name.ends_with(m.basis + ")")
                          ? m.name
                          : fmt::format("{} ({})", m.name, m.basis);
    c.data.push_back({memory ? name : "", ends, colour, memory ? stroke::solid : stroke::dashed});
    c.captions.push_back({fmt::format("{} {}{} GB/s", roof->level,
                                      roof->probe == "estimate" ? "~" : "", format_number(slope)),
                          ends[0], ends[1], colour});
  }
  for (const auto& [type, rate] : compute_roofs(m.limits)) {
    const std::vector<xy> ends{{rate / 1e9 / fastest, rate / 1e9}, {c.x.high, rate / 1e9}};
    c.data.push_back({"", ends, colour, type == "f32" ? stroke::dotted : stroke::solid});
    const xy ridge{rate / m.limits.bandwidth.back().bytes_per_second, rate / 1e9};
    c.captions.push_back(
        {fmt::format("{} {} Gflop/s", type, gigabytes(rate)), ridge, ends[1], colour});
  }
}

}  // namespace

roofline_machine roofline_machine_of(const machine_sheet& sheet) {
  return {sheet.title, sheet.has_estimated_roofs() ? "partly estimated" : "published",
          sheet.limits()};
}

std::vector<roofline_machine> roofline_machines(const run_result& run) {
  std::vector<roofline_machine> all;
  for (size_t p = 0; p < run.platforms.size(); ++p) {
    const platform& on = run.platforms[p];
    if (on.measured.bandwidth.empty() || compute_roofs(on.measured).empty()) continue;
    all.push_back({on.facts.name, run.predicted ? "predicted" : "measured", on.measured, {}, p});
    for (const auto& c : run.cases) {
      if (c.platform == p && c.has(metric::roofline_efficiency) && c.has(metric::flops))
        all.back().cases.push_back(&c);
    }
  }
  return all;
}

output roofline_output(const std::vector<roofline_machine>& machines) {
  std::string text;
  records roof_rows{{"machine", "basis", "roof", "from", "bytes_per_second", "flops_per_second"},
                    {}};
  records case_rows{{"machine", "basis", "name", "intensity", "flops_per_second",
                     "bytes_per_second", "roofline_efficiency", "bound", "label"},
                    {}};
  for (const auto& m : machines) text += roofline_tables(m, roof_rows, case_rows);
  json_writer json;
  json.object([&] {
    roof_rows.write(json.key("roofs"));
    case_rows.write(json.key("cases"));
  });
  return {text +
              "The ridge point is the arithmetic intensity, in flop/B, above which a kernel is "
              "compute-bound.\n",
          json.str(), (case_rows.rows.empty() ? roof_rows : case_rows).csv()};
}

chart roofline_chart(const std::vector<roofline_machine>& machines) {
  // Beyond three machines, their caches' lines would hide each other.
  const bool with_caches = machines.size() <= 3;
  // Colours tell the machines apart, or else the kernels.
  const bool alone = machines.size() == 1;
  xy low{0.1, INFINITY};
  xy high{1, 0};
  size_t flopless = 0;
  for (const auto& m : machines) {
    const double top = std::max(m.limits.f32_flops_per_second, m.limits.f64_flops_per_second);
    const double memory = m.limits.bandwidth.back().bytes_per_second;
    high = {std::max(high.x, 4 * top / memory), std::max(high.y, top / 1e9)};
    low = {std::min(low.x, top / memory / 100), std::min({low.y, 0.1 * memory / 1e9, top / 1e10})};
    for (const auto* c : m.cases) {
      const xy p = position(*c);
      flopless += p.x > 0 ? 0 : 1;
      if (p.x <= 0) continue;
      low = {std::min(low.x, p.x / 1.5), std::min(low.y, p.y / 1.2)};
      high = {std::max(high.x, p.x), std::max(high.y, p.y)};
    }
  }
  chart c{"Roofline", decades("Arithmetic intensity (flop / useful byte)", low.x, high.x),
          decades("Performance (Gflop/s)", low.y, high.y)};
  c.y.high = high.y * 2.5;
  for (size_t i = 0; i < machines.size(); ++i)
    draw_roofs(c, machines[i], alone ? ink : static_cast<int>(i), with_caches);

  std::map<marker, std::string> shapes;
  for (size_t i = 0; i < machines.size(); ++i) {
    std::map<std::string, int> colours;
    std::map<std::pair<std::string, std::string>, xy> best;
    // gnuplot's time grows with the square of the series, so points that look alike share one.
    std::map<std::pair<int, marker>, std::vector<xy>> alike;
    for (const auto* result : machines[i].cases) {
      const xy p = position(*result);
      if (p.x <= 0) continue;
      const auto type = result->axis_text("type");
      const bool sure = result->labels.empty();
      const marker mark = type == "f32" ? (sure ? marker::triangle : marker::open_triangle)
                                        : (sure ? marker::dot : marker::ring);
      shapes[mark] = type + (sure ? " case" : ", predicted or with a warning");
      const auto name =
          result->kernel + (result->axis_text("impl") == "temporal" ? " temporal" : "");
      const int colour = colours.emplace(name, alone ? colours.size() : i).first->second;
      alike[{colour, mark}].push_back(p);
      auto& top = best[{name, type}];
      if (p.y > top.y) top = p;
    }

    for (const auto& [look, points] : alike)
      c.data.push_back({"", points, look.first, stroke::none, look.second});
    for (const auto& [key, p] : best)
      c.captions.push_back({key.first, p, {}, colours.at(key.first)});
  }
  for (const auto& [mark, name] : shapes) c.data.push_back({name, {}, ink, stroke::none, mark});
  if (!shapes.empty()) c.footnote = "The labels mark each kernel's fastest variant. ";
  if (flopless > 0)
    c.footnote += fmt::format("Not drawn: {} without flops. ", counted(flopless, "case"));
  if (!with_caches) c.footnote += "Cache roofs are drawn for up to three machines.";
  return c;
}

}  // namespace rafter
