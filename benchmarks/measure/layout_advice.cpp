#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "rafter/benchmarks/measure/run_summary.hpp"
#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

std::string layout_of(const case_result& c) {
  return fmt::format("{}{} ({})", c.axis_text("layout"),
                     c.axis_text("order") == "right" ? ", order right" : "",
                     split(c.storage, " ")[0]);
}

/// The layouts under one kind of loop, each with its fastest case in each problem.
class layout_contest {
 public:
  layout_contest(const std::vector<ranking>& problems, bool tuned) {
    for (const auto& r : problems) {
      std::map<std::string, const case_result*> best;
      const case_result* fastest = nullptr;
      for (const auto* c : r.cases) {
        const auto loop = c->axis_text("impl") + c->axis_text("index");
        if (c->axis_text("layout").empty() ||
            tuned != (loop == "tuned" || loop == "blocked" || loop == "temporal"))
          continue;
        best.emplace(layout_of(*c), c);
        if (fastest == nullptr) fastest = c;
      }
      if (best.size() < 2) continue;
      for (const auto& [name, c] : best) {
        cases_[name][&r] = c;
        losses_[name] += std::log(r.cost_over(*c, *fastest).factor);
      }
      ++problems_;
    }
  }

  size_t problems() const { return problems_; }
  size_t problems_of(const std::string& name) const {
    return cases_.contains(name) ? cases_.at(name).size() : 0;
  }

  /// Best first. A layout that sat out a problem cannot be the one for all.
  std::vector<std::string> layouts() const {
    std::vector<std::string> all;
    all.reserve(cases_.size());
    for (const auto& entry : cases_) all.push_back(entry.first);
    std::stable_sort(all.begin(), all.end(), [&](const auto& a, const auto& b) {
      return std::pair(problems_of(b), losses_.at(a)) < std::pair(problems_of(a), losses_.at(b));
    });
    return all;
  }

  /// Against the best layout: the geometric mean over the problems that both ran.
  std::string verdict(const std::string& name) const {
    if (problems_of(name) == 0) return "";
    const auto winner = layouts().front();
    if (name == winner) return "fastest";
    double logs = 0;
    double noise = 0;
    double uncertainty = 0;
    int shared = 0;
    for (const auto& [problem, c] : cases_.at(name)) {
      if (!cases_.at(winner).contains(problem)) continue;
      const cost gap = problem->cost_over(*c, *cases_.at(winner).at(problem));
      logs += std::log(gap.factor);
      uncertainty += gap.uncertainty;
      noise += gap.noise;
      ++shared;
    }
    if (shared == 0) return "";
    const cost gap{std::exp(logs / shared), noise / shared, uncertainty / shared};
    return gap.factor * (1 + gap.noise) < 1 ? fmt::format("{:.2f}x faster", 1 / gap.factor)
                                            : cost_phrase(gap);
  }

 private:
  size_t problems_ = 0;
  std::map<std::string, std::map<const ranking*, const case_result*>> cases_;
  std::map<std::string, double> losses_;
};

}  // namespace

std::string layout_advice(const std::vector<ranking>& problems) {
  const layout_contest tuned(problems, true);
  const layout_contest plain(problems, false);
  const layout_contest& main = tuned.problems() > 0 ? tuned : plain;
  if (main.problems() == 0) return "";
  auto layouts = main.layouts();
  const auto winner = layouts.front();
  for (const auto& name : plain.layouts()) {
    if (main.problems_of(name) == 0) layouts.push_back(name);
  }

  text_table table({"layout", "problems run"}, 1);
  if (tuned.problems() > 0) table.add_column("with the tuned loops", text_table::left);
  if (plain.problems() > 0) table.add_column("with plain Kokkos loops", text_table::left);
  for (const auto& name : layouts) {
    const size_t ran = std::max(main.problems_of(name), plain.problems_of(name));
    table.add_row({name, std::to_string(ran), main.verdict(name), plain.verdict(name)});
  }
  auto text =
      fmt::format("\nLayout to use: {}{}\n", winner,
                  main.problems() > 1
                      ? fmt::format(", by the geometric mean over {} problems", main.problems())
                      : "") +
      table.str();
  if (plain.problems_of(winner) > 0 && plain.layouts().front() != winner) {
    text +=
        wrapped(fmt::format("Warning: with plain Kokkos loops, which most applications have, the "
                            "winner differs: {} is fastest, and {} is {}.",
                            plain.layouts().front(), winner, plain.verdict(winner)));
  }
  return text;
}

}  // namespace rafter
