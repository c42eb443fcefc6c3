// Two builds of any Kokkos program, with a case for each kernel label.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <random>
#include <utility>

#include "rafter/benchmarks/host/tool_library.hpp"
#include "rafter/benchmarks/profile/preload/timing_record.hpp"
#include "rafter/benchmarks/regress/rounds.hpp"
#include "rafter/benchmarks/regress/run_times.hpp"
#include "rafter/benchmarks/regress/side_starter.hpp"
#include "rafter/benchmarks/regress/worker.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/stopwatch.hpp"

namespace rafter {
namespace {

/// Below this share of the run, a label gets no rounds of its own, and must change by more.
constexpr double minor_share = 0.01;
/// The same for the time outside the kernels, which holds the system's start of the program.
constexpr double minor_outside_share = 0.2;

/// Long beside refilling the caches. It varies, or the same kernel would begin every turn.
constexpr double shortest_turn = 0.005, longest_turn = 0.015;
/// It bounds the search for a launch that the other side never makes.
constexpr double longest_catching_up = 0.5;

/// Runs two Kokkos programs to their ends, in turns. One runs for some milliseconds, and the other
/// then runs up to the same launch, so that both meet the machine in the same state. The jobs of a
/// launcher run one after the other.
class kokkos_pair {
 public:
  explicit kokkos_pair(const gate_options& options) : options_(options), sides_(options) {}

  std::array<run_times, 2> run() {
    static std::mt19937 random(std::random_device{}());
    std::uniform_real_distribution turn(shortest_turn, longest_turn);
    sides_.restore();
    first_ = 1 - first_;
    for (const size_t side : {first_, 1 - first_}) start(side);
    // Each side leads and follows equally often.
    for (size_t leader = random() % 2; programs_[0] || programs_[1]; leader = 1 - leader) {
      take_turn(leader, programs_[1 - leader] ? turn(random) : longest_catching_up, {});
      const auto goal = programs_[leader] ? counterpart(leader) : position{};
      if (goal.calls > 0) take_turn(1 - leader, longest_catching_up, goal);
    }
    return runs_;
  }

 private:
  struct position {
    int64_t calls = 0;
    std::string label;
  };

  std::string folder(size_t side) const {
    return fmt::format("{}/times{}", sides_.scratch(), side);
  }

  void start(size_t side) {
    std::filesystem::remove_all(folder(side));
    std::filesystem::create_directory(folder(side));
    lifetimes_[side] = {};
    child& program =
        *(programs_[side] = sides_.start(side, {}, {{tool::timing_variable, folder(side)}}));
    if (options_.launcher.empty()) {
      program.hang_advice += ", and if it is an MPI job, use --launcher";
    } else {
      program.doing = "running";
      program.has_progressed = [this, side, seen = int64_t{0}]() mutable {
        const int64_t before =
            std::exchange(seen, read_run_times(folder(side), 0)[whole_run].calls());
        return seen > before;
      };
    }
    await_report(side);
  }

  void await_report(size_t side) {
    child& program = *programs_[side];
    if (const auto line = program.read_line(options_.timeout_seconds)) {
      // Its threads may spin, as they do between kernels in a real run.
      program.signal(SIGSTOP);
      positions_[side] = {std::atoll(line->c_str()), line->substr(line->find('\t') + 1)};
      program.doing = "running";
      if (positions_[side].calls > 0)
        program.doing += ", after " + readable_label(positions_[side].label, false);
      return;
    }
    program.await_end(options_.timeout_seconds);
    runs_[side] = read_run_times(folder(side), lifetimes_[side].seconds());
    if (runs_[side].empty()) program.fail(tool_not_loaded);
    programs_[side].reset();
  }

  void take_turn(size_t side, double seconds, const position& goal) {
    if (!programs_[side]) return;
    send_message(programs_[side]->channel(),
                 {fmt::format("{:.0f} {}", seconds * 1e9, goal.calls), goal.label});
    programs_[side]->signal(SIGCONT);
    await_report(side);
  }

  /// The launch of the other side that matches the latest one of `side`. No calls if none does.
  position counterpart(size_t side) const {
    auto [calls, label] = positions_[side];
    if (runs_[0].empty() || runs_[1].empty()) return {calls, label};
    if (!runs_[0].contains(label) || !runs_[1].contains(label)) return {};
    const double share =
        static_cast<double>(calls) / static_cast<double>(runs_[side].at(label).calls());
    return {std::llround(share * static_cast<double>(runs_[1 - side].at(label).calls())), label};
  }

  const gate_options& options_;
  side_starter sides_;
  size_t first_ = 0;
  std::array<std::unique_ptr<child>, 2> programs_;
  std::array<position, 2> positions_;
  std::array<stopwatch, 2> lifetimes_;
  std::array<run_times, 2> runs_;  ///< The latest that have ended.
};

bool is_kernel(const std::string& name) { return name != whole_run && name != outside_kernels; }

/// In the order of their first launches.
std::vector<std::string> names_in(const run_times& run) {
  std::vector<std::string> names;
  for (const auto& entry : run) names.push_back(entry.first);
  std::ranges::stable_sort(names, {}, [&](const auto& name) { return run.at(name).first; });
  return names;
}

class kokkos_programs : public program_pair {
 public:
  explicit kokkos_programs(const gate_options& options) : options_(options), pair_(options) {}

  void run_round(std::vector<gated_case>& all, const round_plan& round) override {
    round.announce("both programs");
    give_readable_names(starts_.emplace_back(pair_.run()));
    const auto& [base, next] = starts_.back();
    if (round.number == 0) {
      if (base.at(whole_run).calls() + next.at(whole_run).calls() == 0)
        throw input_error("neither program launched a Kokkos kernel");
      all = match_cases({names_in(base), names_in(next)}, options_);
    }
    // The first round cannot keep sides in step whose counts of launches differ. It goes
    // once three better ones can give an interval.
    if (round.number == 3 && options_.launcher.empty() && counts_differ(starts_[0]))
      starts_.erase(starts_.begin());
    for (auto& c : all) update(c);
    if (round.number == 2) check_end(all);
  }

 private:
  static bool counts_differ(const std::array<run_times, 2>& runs) {
    return std::ranges::any_of(runs[1], [&](const auto& entry) {
      const auto other = runs[0].find(entry.first);
      return other == runs[0].end() ||
             std::abs(other->second.calls() - entry.second.calls()) > entry.second.calls() / 50;
    });
  }

  /// The median over the starts.
  template <class Figure>
  double usual(size_t side, const std::string& name, Figure figure) const {
    std::vector<double> values;
    for (const auto& runs : starts_) {
      const auto found = runs[side].find(name);
      values.push_back(found == runs[side].end() ? 0
                                                 : static_cast<double>((found->second.*figure)()));
    }
    return median(values);
  }

  void update(gated_case& c) const {
    const auto& name = c.result.name;
    std::array<side_totals, 2> totals{};
    for (const size_t side : {0, 1}) {
      const double seconds = usual(side, name, &case_times::seconds);
      totals[side] = {is_kernel(name) ? std::llround(usual(side, name, &case_times::calls)) : 0,
                      seconds, seconds / usual(side, whole_run, &case_times::seconds)};
    }
    c.result.totals = totals;
    const double share = std::max(totals[0].share, totals[1].share);
    const double enough = name == outside_kernels ? minor_outside_share : minor_share;
    const bool chosen = !options_.chosen.filter.empty() || !options_.only.empty();
    c.minor = !chosen && (share < minor_share || name.starts_with("Kokkos::View::"));
    c.names_cause = name != whole_run;
    if (!c.open) return;
    c.threshold_factor = options_.chosen.filter.empty() ? std::max(1.0, enough / share) : 1;
    std::vector<std::array<case_times, 2>> both;
    for (const auto& [base, next] : starts_) {
      if (base.contains(name) && next.contains(name))
        both.push_back({base.at(name), next.at(name)});
    }
    c.starts = total_time_ratios(both);
  }

  /// A build has ended early if every kernel of the base's last loop has fewer calls, in each
  /// start.
  void check_end(std::vector<gated_case>& all) const {
    const auto run_time = [&](size_t side) { return usual(side, whole_run, &case_times::seconds); };
    if (run_time(1) > run_time(0)) return;
    std::string example;
    for (const auto& [base, next] : starts_) {
      int64_t most = 0;
      for (const auto& [name, times] : base) {
        if (!is_kernel(name) || !next.contains(name) || name.starts_with("Kokkos::View::") ||
            times.calls() < 4 || times.last < 0.9 || times.last - times.first < 0.1)
          continue;
        const int64_t calls = next.at(name).calls();
        if (static_cast<double>(calls) * (1 + options_.threshold) >=
            static_cast<double>(times.calls()))
          return;
        if (times.calls() > std::exchange(most, std::max(most, times.calls())))
          example = fmt::format("{} of {} calls of {}", calls, times.calls(), name);
      }
      if (most == 0) return;
    }
    auto run = std::ranges::find(all, whole_run, [](const auto& c) { return c.result.name; });
    if (run == all.end()) update(*(run = all.insert(run, gated_case{{whole_run}})));
    run->close(verdict::missing, "the new build ends early, after " + example +
                                     "; if it needs fewer steps, use --allow 'whole run'");
  }

  const gate_options& options_;
  kokkos_pair pair_;
  std::vector<std::array<run_times, 2>> starts_;
};

}  // namespace

std::unique_ptr<program_pair> kokkos_rounds(const gate_options& options) {
  return std::make_unique<kokkos_programs>(options);
}

}  // namespace rafter
