#include "rafter/benchmarks/cluster/network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>

#include "rafter/benchmarks/host/system.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/stopwatch.hpp"
#include "rafter/benchmarks/support/units.hpp"
#include "rafter/model/statistics.hpp"

namespace rafter {
namespace {

constexpr int64_t bytes_in_flight = 32 * MiB;
constexpr int samples = 5;

/// Differs by sender and place, with a period that no power of two divides.
char payload(int sender, int64_t place) {
  return static_cast<char>(1 + (place + 37L * sender) % 251);
}

/// The median bytes a second of one pair, while all of them send.
double pair_bandwidth(const ranks& world, const std::vector<std::pair<int, int>>& pairs,
                      std::vector<char>& buffer, int64_t bytes) {
  const auto own = std::find_if(pairs.begin(), pairs.end(), [&](const auto& p) {
    return p.first == world.rank() || p.second == world.rank();
  });
  const bool active = own != pairs.end();
  const bool sending = active && own->first == world.rank();
  for (int64_t i = 0; i < std::ssize(buffer); ++i)
    buffer[i] = sending ? payload(world.rank(), i) : '\0';

  const int64_t rounds = std::clamp<int64_t>(bytes_in_flight / std::ssize(buffer), 1, 32);
  std::vector<double> rates;
  // The first opens the connections, and is not counted.
  for (int sample = 0; sample <= samples; ++sample) {
    if (sample == samples && !sending) std::fill(buffer.begin(), buffer.end(), '\0');
    world.barrier();
    const stopwatch clock;
    for (int64_t round = 0; round < rounds && active; ++round)
      world.transfer(sending ? own->second : own->first, sending, buffer.data(), bytes,
                     static_cast<int>(std::ssize(buffer) / bytes));
    const double seconds = world.largest(clock.seconds());
    if (sample > 0) rates.push_back(static_cast<double>(rounds * std::ssize(buffer)) / seconds);
  }

  std::optional<std::string> wrong;
  for (int64_t i = 0; active && !wrong && i < std::ssize(buffer); ++i) {
    if (buffer[i] != payload(own->first, i))
      wrong = fmt::format("a message of {} from rank {} arrived changed", format_size(bytes),
                          own->first);
  }
  if (const auto first = world.first_error(wrong)) throw shared_error(*first, true);
  return median(rates);
}

/// The median of `seconds(count)`, which is the time of one call. A slow network gets fewer than
/// `most` calls in a sample.
template <class Seconds>
double median_of_calls(int most, const Seconds& seconds) {
  seconds(2);
  const auto count = static_cast<int>(std::clamp(0.2 / seconds(20), 10.0, 1.0 * most));
  seconds(count / 10);
  std::vector<double> all(samples);
  for (double& sample : all) sample = seconds(count);
  return median(all);
}

}  // namespace

double measure_latency(const ranks& world) {
  const auto pair = pair_across_cut(world.nodes(), 0).pairs.front();
  const bool begins = world.rank() == pair.first;
  return median_of_calls(10'000, [&](int count) {
    std::array<char, 8> data{};
    world.barrier();
    const stopwatch clock;
    if (begins || world.rank() == pair.second)
      world.ping_pong(begins ? pair.second : pair.first, begins, data, count);
    return world.largest(begins ? clock.seconds() / (2.0 * count) : 0);
  });
}

double measure_allreduce(const ranks& world) {
  return median_of_calls(1000, [&](int count) {
    const std::array<float, 2> own{1, world.rank() == 0 ? 7.0F : 0.0F};
    std::array<float, 2> sums{};
    double seconds = 0;
    for (int i = 0; i < count; ++i) {
      world.barrier();
      const stopwatch clock;
      world.sum(own, sums);
      seconds += clock.seconds();
    }
    if (world.largest(sums == std::array{static_cast<float>(world.size()), 7.0F} ? 0 : 1) > 0)
      throw shared_error("an allreduce gave a wrong sum", true);
    double all = 0;
    for (const auto& theirs : world.gather(std::vector{seconds})) all += theirs.front();
    return all / count / world.size();
  });
}

pairing pair_across_cut(const std::vector<int>& nodes, int number) {
  const bool one_node = std::count(nodes.begin(), nodes.end(), nodes.front()) == std::ssize(nodes);
  std::map<int, std::vector<int>> by_node;
  for (int r = 0; r < std::ssize(nodes); ++r) by_node[one_node ? r : nodes[r]].push_back(r);
  std::vector<std::vector<int>> groups;
  groups.reserve(by_node.size());
  for (const auto& entry : by_node) groups.push_back(entry.second);
  if (number > 0) std::shuffle(groups.begin(), groups.end(), std::mt19937(number));

  pairing cut{{}, static_cast<int>(groups.size() / 2)};
  for (int g = 0; g < cut.sending_nodes; ++g) {
    const auto& from = groups[g];
    const auto& to = groups[g + cut.sending_nodes];
    for (size_t i = 0; i < std::min(from.size(), to.size()); ++i)
      cut.pairs.emplace_back(from[i], to[i]);
  }
  return cut;
}

network_row measure_network(const ranks& world, int64_t message_bytes, int pairings) {
  std::vector<char> buffer;
  world.together([&] {
    const int64_t bytes =
        message_bytes * std::clamp<int64_t>(bytes_in_flight / message_bytes, 1, 64);
    if (bytes * world.on_this_node() > read_limits().memory_bytes.value_or(INT64_MAX) / 10 * 9)
      throw input_error(
          fmt::format("messages of {} do not fit in memory", format_size(message_bytes)));
    buffer.resize(bytes);
  });
  network_row row{message_bytes,
                  pair_bandwidth(world, {pair_across_cut(world.nodes(), 0).pairs.front()}, buffer,
                                 message_bytes),
                  {}};
  for (int number = 0; number < pairings; ++number) {
    const auto cut = pair_across_cut(world.nodes(), number);
    row.bisection.push_back(pair_bandwidth(world, cut.pairs, buffer, message_bytes) *
                            static_cast<double>(cut.pairs.size()));
  }
  return row;
}

}  // namespace rafter
