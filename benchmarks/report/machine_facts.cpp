#include <fmt/format.h>

#include <set>

#include "rafter/benchmarks/report/inputs.hpp"
#include "rafter/benchmarks/support/json_reader.hpp"
#include "rafter/benchmarks/support/sheet.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

/// In base units, by label and then by name.
using machine_facts = std::map<std::string, std::map<std::string, double>>;

/// The unit of a bare number. A price may be in any one currency.
const std::map<std::string, unit> fact_units{{"peak", {"B/s", 1e9}},
                                             {"price", {}},
                                             {"watts", {"W"}},
                                             {"devices", {}},
                                             {"cache", {"B", MiB}}};
const std::vector<std::string> fact_names{"peak", "price", "watts", "devices", "cache"};
constexpr double least_fact = 1e-3;
constexpr double most_fact = 1e12;

machine_facts facts_in_json(const input_file& file) {
  auto json = json_node::parse(file, "a table of machines and prices");
  if (json.is_object() && json.find("machines")) json = json.at("machines");
  std::vector<std::pair<std::string, json_node>> entries;
  if (json.is_array()) {
    for (const auto& item : json.items()) entries.emplace_back(item.at("label").text(), item);
  } else {
    for (const auto& [label, item] : json.members()) entries.emplace_back(label, item);
  }
  auto keys = fact_names;
  keys.insert(keys.end(), {"label", "peak_GBps"});
  machine_facts all;
  for (const auto& [label, item] : entries) {
    item.allow_only(keys);
    if (all.contains(lower_case(label))) item.fail("repeats the label " + label);
    auto& facts = all[lower_case(label)];
    for (const auto& [key, value] : item.members()) {
      const auto name = heading(std::string(key)).key;
      if (name == "label" || !item.find(key)) continue;
      if (facts.contains(name)) item.fail("has " + name + " twice");
      facts[name] = value.number(least_fact, most_fact) * fact_units.at(name).scale;
    }
  }
  return all;
}

void read_column(const sheet& table, size_t c, size_t label, machine_facts& all) {
  const heading& title = table.header[c];
  const unit& usual = fact_units.at(title.key);
  // Any other remark could be a unit that rafter does not know.
  const bool understood = is_one_of(title.remark,
                                    "|tdp|max|typical|list|net|gross|total|datasheet|theoretical|"
                                    "hbm|ddr|l2|l3|gpus|cpus|cards|sockets");
  std::set<std::string> currencies;
  for (const auto& row : table.rows) {
    auto q = table.figure(row, c, title.in.scale <= usual.scale);
    if (!q) continue;
    if (q->in.base.empty()) q->in = usual;
    const bool money = title.key == "price" && (q->in.base.empty() || q->in.base.size() == 3);
    if (!understood || (!money && q->in.base != usual.base))
      table.fail(row, c, "has the wrong kind of unit; use one such as GB/s, EUR or W, or none");
    if (money && !q->in.base.empty() && currencies.insert(q->in.base).second &&
        currencies.size() > 1)
      table.fail(row, c, "is in another currency than a price above it; convert it");
    const double value = q->value * q->in.scale;
    if (!(value >= least_fact * usual.scale && value <= most_fact * usual.scale))
      table.fail(row, c, "must be above 0; leave the cell empty if it is unknown");
    all[lower_case(row.cells[label])][title.key] = value;
  }
}

machine_facts facts_in_table(const input_file& file, std::vector<std::string>& warnings) {
  sheet table(file);
  const auto label = table.column({"label", "name", "machine"});
  if (!label)
    file.fail("its header needs the column label, with any of peak, price, watts and devices");
  table.drop_summaries(*label);
  machine_facts all;
  for (const auto& row : table.rows) {
    if (!all.try_emplace(lower_case(row.cells[*label])).second)
      table.fail(row, *label, "is given twice; keep one row");
  }
  for (size_t c = 0; c < table.header.size(); ++c) {
    const auto& key = table.header[c].key;
    if (fact_units.contains(key)) {
      read_column(table, table.column({key}).value_or(c), *label, all);
    } else if (c != *label && !key.empty()) {
      warnings.push_back(fmt::format("{}: the column '{}' is not read{}", file.name,
                                     table.titles[c], suggestion(key, fact_names)));
    }
  }
  return all;
}

}  // namespace

void read_machine_facts(report_data& into, const std::string& path) {
  const auto file = read_file(path);
  const auto all =
      looks_like_json(file) ? facts_in_json(file) : facts_in_table(file, into.warnings);
  std::vector<std::string> labels;
  std::set<std::string> used;
  for (auto& p : into.platforms) {
    labels.push_back(p.label);
    auto entry = all.find(lower_case(p.label));
    // A prediction's label has been given a mark, which the user's table lacks.
    if (entry == all.end() && p.label.ends_with(predicted_mark))
      entry = all.find(lower_case(p.label.substr(0, p.label.size() - predicted_mark.size())));
    if (entry == all.end()) continue;
    used.insert(entry->first);
    for (const auto& [name, value] : entry->second) {
      if (name == "peak") p.peak = value * p.ranks;
      if (name == "price") p.price = value;
      if (name == "watts") p.watts = value;
      if (name == "devices") p.devices = value;
      if (name == "cache") p.cache_bytes = value;
    }
  }
  for (const auto& entry : all) {
    if (!used.contains(entry.first))
      into.warnings.push_back(fmt::format("{}: no result is labelled '{}'{}", path, entry.first,
                                          suggestion(entry.first, labels)));
  }
}

}  // namespace rafter
