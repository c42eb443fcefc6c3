#pragma once

#include <bit>

#include "rafter/benchmarks/kernels/plain_array.hpp"

namespace rafter::latency {

/// A permutation of [0, nodes) without a pattern that a prefetcher could learn. Each round is
/// invertible, and so is repeating them until the value is in range.
struct shuffle {
  std::uint64_t nodes;
  int bits = std::bit_width(nodes);

  KOKKOS_FUNCTION std::uint64_t operator()(std::uint64_t x) const {
    const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
    do {
      for (std::uint64_t round = 1; round <= 4; ++round) {
        x = (x * 0x9e3779b97f4a7c15 + round * 0x632be59bd9b4e019) & mask;
        x ^= x >> (bits + 1) / 2;
      }
    } while (x >= nodes);
    return x;
  }
};

/// Each node holds the address of the next.
struct cycle {
  char* start;
  int64_t node_bytes;
  shuffle order;

  KOKKOS_FUNCTION std::uintptr_t* node(std::uint64_t step) const {
    return reinterpret_cast<std::uintptr_t*>(start + order(step % order.nodes) * node_bytes);
  }
  KOKKOS_FUNCTION void operator()(int64_t step) const {
    *node(step) = reinterpret_cast<std::uintptr_t>(node(step + 1));
  }
};

struct walk {
  std::uintptr_t* place;
  int64_t loads;

  KOKKOS_FUNCTION void operator()(int /*thread*/) const {
    std::uintptr_t at = *place;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    for (int64_t i = 0; i < loads; ++i) at = *reinterpret_cast<const std::uintptr_t*>(at);
    *place = at;
  }
};

/// One thread follows one cycle through all the cache lines. A call is one load.
template <class Target>
class chase final : public instance {
  using space = typename Target::space;
  static constexpr int64_t huge_page = 2 << 20;
  static constexpr int64_t loads = 1 << 17;

 public:
  chase(const problem& task, const machine& m)
      : bytes_(task.points()),
        data_(detail::uninitialised("latency/chase"),
              (round_up(bytes_, huge_page) + huge_page) / 8),
        cycle_{bytes_of(data_).data() + -reinterpret_cast<std::uintptr_t>(data_.data()) % huge_page,
               task.shape[1],
               {static_cast<std::uint64_t>(task.shape[0])}},
        cached_(bytes_ <= 2 * m.last_level_bytes() / m.caches.back().count) {
    detail::ask_for_huge_pages<decltype(data_)>(cycle_.start, round_up(bytes_, huge_page));
  }

  void reset() override {
    // The thread that walks touches the pages first, so that they are near it.
    for (int64_t at = 0; !is_device<space> && at < bytes_; at += 4096) cycle_.start[at] = 0;
    Kokkos::parallel_for("rafter::fill",
                         Kokkos::RangePolicy<space, Kokkos::IndexType<int64_t>>(space_, 0, nodes()),
                         cycle_);
    space_.fence("rafter::fill");
    place_() = reinterpret_cast<std::uintptr_t>(cycle_.node(0));
  }

  /// The caches hold something else by now, and may take more than one pass to give it up.
  void prepare() override {
    if (cached_) advance(2 * nodes());
  }

  int64_t run() override { return advance(loads); }

  std::optional<std::string> verify() override {
    reset();
    // An odd distance cannot hide a walk that never moves.
    advance(loads + 1);
    space_.fence("rafter::verify");
    if (place_() == reinterpret_cast<std::uintptr_t>(cycle_.node(loads + 1))) return std::nullopt;
    return "the chain of loads ended at the wrong address";
  }

  std::vector<std::span<char>> host_arrays() const override {
    if (is_device<space>) return {};
    return {{cycle_.start, static_cast<size_t>(round_up(bytes_, huge_page))}};
  }

 private:
  int64_t nodes() const { return static_cast<int64_t>(cycle_.order.nodes); }

  int64_t advance(int64_t count) const {
    Kokkos::parallel_for("latency/chase", Kokkos::RangePolicy<space>(space_, 0, 1),
                         walk{place_.data(), count});
    return count;
  }

  space space_ = current_space<space>();
  int64_t bytes_;
  plain_array<typename Target::memory> data_;
  cycle cycle_;
  bool cached_;
  Kokkos::View<std::uintptr_t, Kokkos::SharedHostPinnedSpace> place_{"latency/chase place"};
};

/// It does something only when it is verified.
struct nothing {
  int* witness;

  KOKKOS_FUNCTION void operator()(int item) const {
    if (witness != nullptr) witness[item] = item + 1;
  }
};

/// An empty kernel on every CPU thread or on one GPU thread, and its fence.
template <class Target>
class launch final : public instance {
  using space = typename Target::space;

 public:
  launch(const problem& /*task*/, const machine& /*m*/) {}

  void reset() override {}
  int64_t run() override { return start(nullptr); }

  std::optional<std::string> verify() override {
    const Kokkos::View<int*, Kokkos::SharedHostPinnedSpace> witness(detail::uninitialised(label_),
                                                                    items_);
    std::fill_n(witness.data(), items_, 0);
    start(witness.data());
    for (int i = 0; i < items_; ++i) {
      if (witness(i) != i + 1) return "the kernel had not run when its fence returned";
    }
    return std::nullopt;
  }

 private:
  int64_t start(int* witness) const {
    Kokkos::parallel_for(label_,
                         Kokkos::RangePolicy<space, Kokkos::IndexType<int>>(space_, 0, items_),
                         nothing{witness});
    space_.fence(label_);
    return 1;
  }

  space space_ = current_space<space>();
  int items_ = is_device<space> ? 1 : space_.concurrency();
  std::string label_ = "latency/launch";
};

inline axis_defaults chase_axes(const benchmark_case& /*c*/) {
  return {{"size", ""}, {"cpu_node", ""}, {"memory_node", ""}};
}

/// Its shape is the nodes, by the bytes of each.
inline void plan_chase(problem& task, const benchmark_case& c, const size_limits& limits) {
  // A GPU's caches hold lines of several sectors.
  const int64_t line = limits.device.gpu ? 128 : limits.device.line_bytes;
  if (task.shape.empty()) task.shape = {c.size.value_or(limits.footprint) / line, line};
  if (task.shape.front() < 2)
    throw input_error("latency/chase needs a size of at least " + format_size(2 * line));
  task.stated = {.footprint_bytes = task.points(), .allocated_bytes = task.points() + 4 * MiB};
}

inline axis_defaults launch_axes(const benchmark_case& /*c*/) {
  return {{"threads", ""}, {"cpu_node", ""}};
}

inline void plan_launch(problem& task, const benchmark_case& /*c*/, const size_limits& /*limits*/) {
  task.shape = {1};
  task.stated.emplace();
}

inline constexpr family_description chase_family{.name = "latency",
                                                 .axes = chase_axes,
                                                 .plan = plan_chase,
                                                 .rule = size_rule::unsized_footprint,
                                                 .reports_pages = true};
inline constexpr family_description launch_family{
    .name = "latency", .axes = launch_axes, .plan = plan_launch, .rule = size_rule::none};

template <class Target>
void add_all(catalogue& to) {
  add_instance<Target, chase<Target>>(to, chase_family, "chase",
                                      "one thread's dependent loads, in a random cycle");
  add_instance<Target, launch<Target>>(to, launch_family, "launch",
                                       "an empty kernel and its fence");
}

}  // namespace rafter::latency
