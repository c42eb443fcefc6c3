#include "rafter/benchmarks/predict/views.hpp"

#include <fmt/format.h>

#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

std::string five_digits(double value) { return fmt::format("{:.5g}", value); }

}  // namespace

output memory_output(const memory_roofline& model) {
  text_table roof_table({"bisection", "remote GB/s", "balance", "attainable GB/s", "of local"}, 0);
  records roof_rows{{"bisection_percent", "remote_GBps", "balance", "attainable_GBps"}, {}};
  text_table application_table({"application", "ratio"}, 1);
  for (const double p : model.percentages) {
    const double attained = model.attainable(p, model.ratio);
    roof_table.add_row({five_digits(p) + "%", five_digits(model.remote(p)),
                        five_digits(model.balance(p)), five_digits(attained),
                        percent(attained / model.local)});
    roof_rows.rows.push_back({p, model.remote(p), model.balance(p), attained});
    application_table.add_column(five_digits(model.remote(p)), text_table::right);
  }
  records application_rows{{"name", "ratio", "remote_GBps", "attainable_GBps"}, {}};
  for (const auto& [name, ratio] : model.applications) {
    std::vector<std::string> cells{shortened(name, 30), five_digits(ratio)};
    for (const double p : model.percentages) {
      cells.push_back(five_digits(model.attainable(p, ratio)));
      application_rows.rows.push_back({name, ratio, model.remote(p), model.attainable(p, ratio)});
    }
    application_table.add_row(cells);
  }

  auto text =
      wrapped(fmt::format(
          "Local memory {} GB/s, injection {} GB/s, {} local accesses for each remote one",
          five_digits(model.local), five_digits(model.injection), five_digits(model.ratio))) +
      roof_table.str() +
      "balance is the ratio of local to remote accesses below which the network is the "
      "bottleneck.\n";
  if (!model.caveat.empty()) text += wrapped(model.caveat);
  if (!model.applications.empty())
    text +=
        "\nAttainable GB/s of each application, with a column for each remote bandwidth in GB/s\n" +
        application_table.str();
  json_writer json;
  json.object([&] {
    json.member("local_GBps", model.local);
    json.member("ratio", model.ratio);
    if (!model.caveat.empty()) json.member("caveat", model.caveat);
    roof_rows.write(json.key("roofs"));
    application_rows.write(json.key("applications"));
  });
  return {text, json.str(), (model.applications.empty() ? roof_rows : application_rows).csv()};
}

chart memory_chart(const memory_roofline& model) {
  if (model.applications.size() > max_verticals) {
    throw input_error(fmt::format("a figure can name {} applications, not {}", max_verticals,
                                  model.applications.size()));
  }
  chart c{"Roofline of disaggregated memory"};
  for (const auto& [name, ratio] : model.applications) c.verticals.push_back({name, ratio});
  if (c.verticals.empty())
    c.verticals.push_back({"ratio " + five_digits(model.ratio), model.ratio});
  const auto [least, most] =
      std::minmax_element(model.percentages.begin(), model.percentages.end());
  double low = model.balance(*most) / 20;
  double high = model.balance(*least) * 3;
  for (const auto& v : c.verticals) {
    low = std::min(low, v.x);
    high = std::max(high, v.x);
  }
  c.x = decades("Local accesses for each remote access", low, high);
  c.y = decades("Attainable bandwidth (GB/s)", c.x.low * model.remote(*least) * 1.2, model.local);
  c.y.high = model.local * 2.5;

  const xy corner{c.x.high, model.local};
  c.data.push_back({"", {{model.balance(*most), model.local}, corner}, ink});
  int colour = 0;
  for (const double p : model.percentages) {
    const double left = std::max(c.x.low, c.y.low / model.remote(p));
    const xy foot{left, left * model.remote(p)};
    const xy knee{model.balance(p), model.local};
    c.data.push_back({"", {foot, knee}, colour});
    c.data.push_back({"", {knee}, colour, stroke::none, marker::dot});
    c.captions.push_back({five_digits(knee.x), knee, {}, colour});
    c.captions.push_back(
        {fmt::format("{} GB/s ({:.3g}%)", five_digits(model.remote(p)), p), foot, knee, colour++});
  }
  c.captions.push_back({fmt::format("local {} GB/s", five_digits(model.local)),
                        {model.balance(*least), model.local},
                        corner});
  c.footnote =
      "Each slope is a remote bandwidth (% of injection). Left of its dot, the network is the "
      "limit. " +
      model.caveat;
  return c;
}

}  // namespace rafter
