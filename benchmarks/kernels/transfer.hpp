#pragma once

#include "rafter/benchmarks/kernels/plain_array.hpp"

namespace rafter::transfer {

/// Copies between the target's memory and `Host`, as Kokkos makes them. Each direction has arrays
/// of its own.
template <class Target, class Host>
class copies final : public instance {
  using space = typename Target::space;
  using device = typename Target::memory;

 public:
  copies(const problem& task, const machine& /*m*/)
      : label_("transfer/" + std::string(task.kernel.name)) {
    if (task.kernel.name != "to_host") {
      outgoing_ = make_array<Host>(label_, task.points());
      arrived_ = make_array<device>(label_, task.points());
    }
    if (task.kernel.name != "to_device") {
      returning_ = make_array<device>(label_, task.points());
      returned_ = make_array<Host>(label_, task.points());
    }
    // Two copies overlap only in two streams.
    if constexpr (is_device<space>)
      back_ = Kokkos::Experimental::partition_space(out_, std::vector{1})[0];
  }

  void reset() override {
    fill_array(host_target::space(), outgoing_, 0);
    fill_array(out_, arrived_, -1);
    fill_array(out_, returning_, 1);
    fill_array(host_target::space(), returned_, -1);
  }

  int64_t run() override {
    if (outgoing_.size() > 0) Kokkos::deep_copy(out_, arrived_, outgoing_);
    if (returning_.size() > 0) Kokkos::deep_copy(back_, returned_, returning_);
    out_.fence(label_);
    back_.fence(label_);
    return 1;
  }

  std::optional<std::string> verify() override {
    reset();
    run();
    const auto wrong = check(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), arrived_), 0);
    return wrong ? wrong : check(returned_, 1);
  }

 private:
  template <class View>
  static std::optional<std::string> check(const View& copy, int field) {
    for (size_t i = 0; i < copy.size(); ++i) {
      if (copy(i) != input_value(static_cast<int64_t>(i), field))
        return "element " + std::to_string(i) + " arrived as " + std::to_string(copy(i));
    }
    return std::nullopt;
  }

  std::string label_;
  space out_, back_;
  plain_array<Host> outgoing_, returned_;
  plain_array<device> arrived_, returning_;
};

inline axis_defaults axes(const benchmark_case& /*c*/) { return {{"size", ""}}; }

inline void plan(problem& task, const benchmark_case& c, const size_limits& limits) {
  if (task.shape.empty())
    task.shape = {c.size.value_or(std::min(256 * MiB, limits.footprint / 2)) / 8};
  if (task.points() == 0) throw input_error("transfer needs a size of at least 8B");
  const int64_t all = checked_product({task.points(), task.kernel.name == "both" ? 16 : 8});
  task.stated = {.items = static_cast<double>(all) / 8,
                 .useful_bytes = static_cast<double>(all),
                 .footprint_bytes = all,
                 .allocated_bytes = all};
}

inline constexpr family_description family{.name = "transfer",
                                           .method_axis = "host_memory",
                                           .axes = axes,
                                           .plan = plan,
                                           .rule = size_rule::none,
                                           .needs_host_roof = true};

template <class Target>
void add_copies(catalogue& to) {
  using pageable = copies<Target, Kokkos::HostSpace>;
  using pinned = copies<Target, Kokkos::SharedHostPinnedSpace>;
  for (const auto& [kernel, meaning] : {std::pair{"to_device", "a copy from the host to the GPU"},
                                        {"to_host", "a copy from the GPU to the host"},
                                        {"both", "a copy each way at once"}}) {
    add_instance<Target, pageable>(to, family, kernel, meaning).method = "pageable";
    add_instance<Target, pinned>(to, family, kernel, meaning).method = "pinned";
  }
}

}  // namespace rafter::transfer
