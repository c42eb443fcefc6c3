#include "rafter/benchmarks/cluster/network.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>
#include <set>

#include "rafter/benchmarks/cli/measuring.hpp"
#include "rafter/benchmarks/cli/progress.hpp"
#include "rafter/benchmarks/host/interrupt.hpp"
#include "rafter/benchmarks/ranks/synchronised.hpp"
#include "rafter/benchmarks/support/error.hpp"

namespace rafter {
namespace {

struct network_settings {
  std::set<int64_t> sizes;
  int pairings = 5;
  std::vector<std::string> files;
  measure_settings measuring;
  output_format format = output_format::table;
};

network_result measure_sizes(const invocation& call, const network_settings& settings) {
  const ranks& world = call.world;
  const auto roofs = measure_with_progress(call, {}, settings.measuring);
  const auto& nodes = world.nodes();
  network_result result{roofs.date, world.size(), std::ssize(std::set(nodes.begin(), nodes.end())),
                        pair_across_cut(nodes, 0).sending_nodes};
  for (size_t r = 0; r < nodes.size() && !roofs.partial; ++r) {
    if (nodes[r] != nodes[0]) continue;
    const platform& own = roofs.platforms.front().ranks[r];
    result.local_roof += own.measured.bandwidth.back().bytes_per_second;
    result.local_units += own.facts.units;
  }
  if (!roofs.partial) {
    result.latency = measure_latency(world);
    result.allreduce = measure_allreduce(world);
  }
  progress bar(call.err, settings.sizes.size());
  for (const int64_t size : settings.sizes) {
    result.partial = interrupted(world);
    if (result.partial) break;
    bar.show(result.rows.size(), "messages of " + format_size(size));
    result.rows.push_back(measure_network(world, size, settings.pairings));
  }
  return result;
}

int run_network(const invocation& call, network_settings& settings) {
  if (call.world.size() < 2)
    throw input_error(
        "network needs MPI and at least two ranks, as in 'mpirun -n 2 rafter network'");
  const auto files = output_files(call, settings.files);
  if (settings.sizes.empty())
    settings.sizes = {KiB, 8 * KiB, 64 * KiB, 512 * KiB, 4 * MiB, 32 * MiB};
  call.world.require_same(fmt::format("{} {}", settings.pairings, fmt::join(settings.sizes, " ")));
  settings.measuring.backends = {call.kernels.backends.front()};
  const auto result = measure_sizes(call, settings);
  const auto numbers = network_output(result);
  for (const auto& file : files) {
    if (!result.rows.empty()) file.write(is_csv(file) ? numbers.csv : numbers.json);
  }
  print(call, numbers, settings.format);
  return result.partial ? killed_by_signal + interruption() : fine;
}

}  // namespace

command network_command() {
  const auto s = std::make_shared<network_settings>();
  const auto take_sizes = [s](const std::string& list) {
    for (const auto& range : split(list, ",")) {
      for (const int64_t size : parse_size_range(range)) s->sizes.insert(size);
    }
    if (*s->sizes.rbegin() > GiB) throw input_error("a message may be at most 1GiB");
  };
  command c{"network",
            "Measure the latency and bandwidth between ranks, under an MPI launcher",
            "  mpirun -n 2 --bind-to none rafter network --size 4KiB..16MiB --out network.json\n"
            "  rafter model memory --from network.json --plot memory.svg",
            {{"--size", "LIST", "Message sizes, or a range (default: six from 1KiB to 32MiB)",
              take_sizes},
             integer_option("--pairings", "Number of ways to split the nodes in half (default: 5)",
                            s->pairings, 1, 1000),
             out_option(s->files)},
            [s](const invocation& call) { return run_network(call, *s); }};
  add_threads_option(c, s->measuring.start);
  add_format_option(c, s->format);
  return c;
}

}  // namespace rafter
