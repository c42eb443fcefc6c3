#include "rafter/benchmarks/regress/kokkos_pair.hpp"

#include <fmt/format.h>

#include <csignal>
#include <random>

#include "rafter/benchmarks/host/tool_library.hpp"
#include "rafter/benchmarks/profile/preload/timing_record.hpp"
#include "rafter/benchmarks/regress/worker.hpp"
#include "rafter/benchmarks/support/stopwatch.hpp"

namespace rafter {
namespace {

/// Long beside refilling the caches. It varies, or the same kernel would begin every turn.
constexpr double shortest_turn = 0.005, longest_turn = 0.015;
/// It bounds the search for a launch that the other side never makes.
constexpr double longest_catching_up = 0.5;

double wall_seconds() {
  static const stopwatch wall;
  return wall.seconds();
}

}  // namespace

std::string kokkos_pair::folder(size_t side) const {
  return fmt::format("{}/times{}", sides_.scratch(), side);
}

void kokkos_pair::start(size_t side) {
  std::filesystem::remove_all(folder(side));
  std::filesystem::create_directory(folder(side));
  began_[side] = wall_seconds();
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

void kokkos_pair::await_report(size_t side) {
  child& program = *programs_[side];
  if (const auto line = program.read_line(options_.patience_seconds)) {
    // Its threads may spin, as they do between kernels in a real run.
    program.signal(SIGSTOP);
    positions_[side] = {std::atoll(line->c_str()), line->substr(line->find('\t') + 1)};
    program.doing = "running";
    if (positions_[side].calls > 0)
      program.doing += ", after " + readable_label(positions_[side].label, false);
    return;
  }
  program.await_end(options_.patience_seconds);
  runs_[side] = read_run_times(folder(side), wall_seconds() - began_[side]);
  if (runs_[side].empty()) program.fail(tool_not_loaded);
  programs_[side].reset();
}

void kokkos_pair::take_turn(size_t side, double seconds, const position& goal) {
  if (!programs_[side]) return;
  send_message(programs_[side]->channel(),
               {fmt::format("{:.0f} {}", seconds * 1e9, goal.calls), goal.label});
  programs_[side]->signal(SIGCONT);
  await_report(side);
}

kokkos_pair::position kokkos_pair::counterpart(size_t side) const {
  auto [calls, label] = positions_[side];
  if (runs_[0].empty() || runs_[1].empty()) return {calls, label};
  if (!runs_[0].contains(label) || !runs_[1].contains(label)) return {};
  const double share =
      static_cast<double>(calls) / static_cast<double>(runs_[side].at(label).calls());
  return {std::llround(share * static_cast<double>(runs_[1 - side].at(label).calls())), label};
}

std::array<run_times, 2> kokkos_pair::run() {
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

}  // namespace rafter
