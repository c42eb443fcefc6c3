#include "rafter/benchmarks/cluster/network_file.hpp"

#include <algorithm>
#include <cmath>

#include "rafter/benchmarks/support/json.hpp"
#include "rafter/benchmarks/support/json_reader.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {

std::string to_json(const network_result& result) {
  json_writer json;
  json.object([&] {
    json.member("rafter_network_format", "1");
    json.member("date", result.date);
    json.member("ranks", result.ranks);
    json.member("nodes", result.nodes);
    json.member("sending_nodes", result.sending_nodes);
    json.member("shared_memory", result.nodes == 1);
    json.member("partial", result.partial);
    json.member("local_bytes_per_second", result.local_roof);
    json.member("local_units", result.local_units);
    json.key("sizes").array(result.rows, [&](const network_row& row) {
      json.object([&] {
        json.member("message_bytes", row.message_bytes);
        json.member("injection_bytes_per_second", row.injection);
        json.member("bisection_bytes_per_second", row.bisection);
      });
    });
  });
  return json.str();
}

network_result read_network(const std::string& path) {
  const auto json = json_node::parse(read_file(path, 16 * MiB), "a file of 'rafter network --out'",
                                     {json_kind::network});
  if (!json.is_object() || json.text_at("rafter_network_format") != "1")
    json.fail("is not a file of 'rafter network --out'");
  const auto rate = [](const json_node& value) { return value.number(1, 1e20); };
  network_result result{json.text_at("date"),
                        json.at("ranks").integer(2),
                        json.at("nodes").integer(1),
                        json.at("sending_nodes").integer(1),
                        rate(json.at("local_bytes_per_second")),
                        {},
                        json.flag_at("partial")};
  for (const auto& size : json.at("sizes").items()) {
    auto& row = result.rows.emplace_back(network_row{
        size.at("message_bytes").integer(1), rate(size.at("injection_bytes_per_second")), {}});
    for (const auto& value : size.at("bisection_bytes_per_second").items())
      row.bisection.push_back(rate(value));
    if (row.bisection.empty()) size.fail("has no pairing");
  }
  if (result.rows.empty()) json.fail("holds no message size");
  return result;
}

memory_roofline measured_memory_roofline(const network_result& result) {
  const auto& best =
      *std::max_element(result.rows.begin(), result.rows.end(),
                        [](const auto& a, const auto& b) { return a.injection < b.injection; });
  memory_roofline model{result.local_roof / 1e9, best.injection / 1e9, {100}};
  for (const double fraction : {0.5, 0.0}) {
    const double share = 100 * quantile(best.bisection, fraction) /
                         static_cast<double>(result.sending_nodes) / best.injection;
    if (std::abs(share / model.percentages.back() - 1) > 0.03) model.percentages.push_back(share);
  }
  return model;
}

}  // namespace rafter
