#include "rafter/benchmarks/cluster/network_file.hpp"

#include <algorithm>
#include <cmath>

#include "rafter/benchmarks/core/json_members.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

void network_members(json_members json, network_result& result) {
  static constexpr number_range rate{1, 1e20};
  json.optional("date", result.date);
  json.required("ranks", result.ranks, {2});
  json.required("nodes", result.nodes, {1});
  json.required("sending_nodes", result.sending_nodes, {1});
  json.optional("partial", result.partial);
  json.required("local_bytes_per_second", result.local_roof, rate);
  json.optional("local_units", result.local_units);
  json.optional("latency_seconds", result.latency, {0, 1e6});
  json.optional("allreduce_seconds", result.allreduce, {0, 1e6});
  json.required("sizes", result.rows, [](json_members item, network_row& row) {
    item.required("message_bytes", row.message_bytes, {1});
    item.required("injection_bytes_per_second", row.injection, rate);
    item.required("bisection_bytes_per_second", row.bisection, rate);
  });
}

}  // namespace

std::string to_json(network_result result) {
  json_writer json;
  json.object([&] {
    json.member("rafter_network_format", "1");
    json.member("shared_memory", result.nodes == 1);
    network_members(json_members(json), result);
  });
  return json.str();
}

network_result read_network(const std::string& path) {
  const auto json = json_node::parse(read_file(path, 16 * MiB), "a file of 'rafter network --out'",
                                     {json_kind::network});
  if (!json.is_object() || json.text_at("rafter_network_format") != "1")
    json.fail("is not a file of 'rafter network --out'");
  network_result result;
  network_members(json_members(json), result);
  if (std::ranges::any_of(result.rows, [](const auto& row) { return row.bisection.empty(); }))
    json.fail("has a message size without a pairing");
  if (result.rows.empty()) json.fail("holds no message size");
  return result;
}

memory_roofline measured_memory_roofline(const network_result& result) {
  const auto& best = *std::ranges::max_element(result.rows, {}, &network_row::injection);
  memory_roofline model{result.local_roof / 1e9, best.injection / 1e9, {100}};
  for (const double fraction : {0.5, 0.0}) {
    const double share = 100 * quantile(best.bisection, fraction) /
                         static_cast<double>(result.sending_nodes) / best.injection;
    if (std::abs(share / model.percentages.back() - 1) > 0.03) model.percentages.push_back(share);
  }
  return model;
}

}  // namespace rafter
