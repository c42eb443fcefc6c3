#pragma once

#include <cmath>

#include "rafter/benchmarks/kernels/plain_array.hpp"
#include "rafter/benchmarks/kernels/sparse_loops.hpp"
#include "rafter/model/sparse_pattern.hpp"

namespace rafter::sparse {

template <class Target>
class pattern_instance final : public instance {
  using space = typename Target::space;
  using memory = typename Target::memory;
  using indices = Kokkos::View<int64_t*, memory>;

  struct array {
    const indexed_array& shape;
    plain_array<memory> data;
    indices offsets, picks, leading;
  };

 public:
  pattern_instance(const problem& task, const machine& m)
      : pattern_(task.pattern),
        label_("sparse/" + pattern_->kernel),
        dense_(dense_rows_of(*pattern_, m)),
        prefetch_bytes_(task.tuned(keys::prefetch)),
        source_(allocate(pattern_->source)),
        target_(allocate(pattern_->target)) {}

  void retune(const tuning_values& values) override { prefetch_bytes_ = values.at("prefetch"); }

  void reset() override {
    fill_array(space_, source_.data, 0);
    fill_array(space_, target_.data, -1);
  }

  int64_t run() override {
    launch({0, pattern_->count, pattern_->length(), dense_.wrap, dense_.stride});
    return 1;
  }

  std::optional<std::string> verify() override {
    const int64_t count = pattern_->count;
    const int64_t length = pattern_->length();
    fill_array(space_, source_.data, 0);
    if (!target_.shape.dense()) return check({0, count, length, dense_.wrap, dense_.stride});
    // A gather overwrites its results, so it is also run in pieces that the dense array can hold.
    const int64_t rows = dense_.elements / length;
    auto wrong = check({0, std::min(count, 4 * rows), length, dense_.wrap, dense_.stride});
    for (int64_t first = 0; first < count && !wrong; first += rows)
      wrong = check({first, std::min(count, first + rows), length, rows, 0});
    return wrong;
  }

  std::vector<std::span<char>> host_arrays() const override {
    if (is_device<space>) return {};
    return {bytes_of(source_.data), bytes_of(target_.data)};
  }

 private:
  indices upload(const std::vector<int64_t>& values) const {
    const indices copy(detail::uninitialised(label_ + " indices"), values.size());
    Kokkos::deep_copy(
        space_, copy,
        Kokkos::View<const int64_t*, Kokkos::HostSpace>(values.data(), values.size()));
    space_.fence(label_);
    return copy;
  }

  array allocate(const indexed_array& shape) const {
    return {
        shape,
        make_array<memory>(label_, shape.dense() ? dense_.elements : shape.span(pattern_->count)),
        upload(shape.offsets), upload(shape.picks), upload(shape.leading_offsets())};
  }

  template <int Depth>
  side<Depth> side_of(const array& a) const {
    const auto lines = static_cast<int64_t>(a.leading.size());
    // A long step would push its lines out again before it used them.
    const bool prefetches = prefetch_bytes_ > 0 && lines > 0 && lines <= 128;
    const int64_t ahead =
        prefetches ? ceil_div(prefetch_bytes_, std::min(8 * a.shape.delta, 64 * lines)) : 0;
    return {a.data.data(),        a.offsets.data(), a.picks.data(),
            a.shape.delta,        a.leading.data(), prefetches ? static_cast<int>(lines) : 0,
            ahead * a.shape.delta};
  }

  template <int From, int To>
  void launch_as(const steps& all) const {
    if constexpr (Target::teams) {
      Kokkos::parallel_for(
          label_,
          Kokkos::RangePolicy<space, Kokkos::IndexType<int64_t>>(space_, 0, all.wrap * all.length),
          gpu_loop<From, To>{side_of<From>(source_), side_of<To>(target_), all});
    } else {
      Kokkos::parallel_for(
          label_,
          Kokkos::RangePolicy<space, Kokkos::IndexType<int>>(space_, 0, parts(),
                                                             Kokkos::ChunkSize(1)),
          cpu_loop<From, To>{side_of<From>(source_), side_of<To>(target_), all, parts()});
    }
  }

  void launch(const steps& all) const {
    if (target_.shape.dense())
      return source_.shape.picks.empty() ? launch_as<1, 0>(all) : launch_as<2, 0>(all);
    if (source_.shape.dense())
      return target_.shape.picks.empty() ? launch_as<0, 1>(all) : launch_as<0, 2>(all);
    launch_as<1, 1>(all);
  }

  int parts() const { return Target::teams ? 1 : space_.concurrency(); }

  std::optional<std::string> check(const steps& all) {
    fill_array(space_, target_.data, -1);
    launch(all);
    space_.fence(label_);
    // A GPU's array may be larger than the host's memory.
    const auto size = static_cast<int64_t>(target_.data.size());
    for (int64_t begin = 0; begin < size; begin += checked_at_once) {
      if (auto wrong = check_window(all, begin, std::min(size, begin + checked_at_once)))
        return wrong;
    }
    return std::nullopt;
  }

  /// Each element of the target must hold the value of one of its writers, or else be untouched.
  std::optional<std::string> check_window(const steps& all, int64_t begin, int64_t end) const {
    const auto found = Kokkos::create_mirror_view_and_copy(
        Kokkos::HostSpace(), Kokkos::subview(target_.data, std::pair(begin, end)));
    enum : char { untouched, unmatched, matched };
    std::vector<char> state(end - begin, untouched);
    const indexed_array& target = target_.shape;
    for (int part = 0; part < parts(); ++part) {
      const int64_t own_first = all.first + share_begin(all.last - all.first, part, parts());
      const int64_t own_last = all.first + share_begin(all.last - all.first, part + 1, parts());
      for (int64_t j = 0; j < all.length && own_first < own_last; ++j) {
        if (interruption() != 0) return cut_short;
        int64_t i = own_first;
        int64_t last = own_last;
        if (!target.dense() && target.delta > 0) {
          const auto first_at = [&](int64_t t) {
            return ceil_div(std::max<int64_t>(0, t - target.offset(j)), target.delta);
          };
          i = std::max(i, first_at(begin));
          last = std::min(last, first_at(end));
        }
        for (int64_t row = i % all.wrap; i < last; ++i, row = row + 1 == all.wrap ? 0 : row + 1) {
          if (i % 65536 == 0 && interruption() != 0) return cut_short;
          const auto place = [&](const indexed_array& a) {
            return a.dense() ? part * all.stride + row * all.length + j : a.delta * i + a.offset(j);
          };
          const int64_t t = place(target) - begin;
          if (t >= 0 && t < end - begin && state[t] != matched)
            state[t] = found(t) == input_value(place(source_.shape), 0) ? matched : unmatched;
        }
      }
    }
    for (int64_t t = 0; t < end - begin; ++t) {
      if (state[t] == unmatched || (state[t] == untouched && !std::isnan(found(t))))
        return "element " + std::to_string(begin + t) + " of the target is " +
               std::to_string(found(t)) + ", which no step writes there";
    }
    return std::nullopt;
  }

  static constexpr int64_t checked_at_once = int64_t{1} << 22;
  static constexpr const char* cut_short = "a signal cut the verification short";

  space space_ = current_space<space>();
  std::shared_ptr<const sparse_pattern> pattern_;
  std::string label_;
  dense_rows dense_;
  int64_t prefetch_bytes_;
  array source_, target_;
};

inline axis_defaults axes(const benchmark_case& c) {
  return c.outline.pattern ? with_sites({}) : with_sites({{"stride", "all"}, {"size", ""}});
}

/// Its shape is the indices of a step, by the steps.
inline void plan(problem& task, const benchmark_case& c, const size_limits& limits) {
  const auto& [m, footprint, budget] = limits;
  if (!task.pattern) {
    const int64_t stride = std::stoll(text_on(c.axes, "stride"));
    const int64_t arrays = task.kernel.name == "gs" ? 2 : 1;
    // Lines that the stride skips do not fill the caches.
    const int64_t touched = 8 * std::min<int64_t>(8 * stride, m.line_bytes) * arrays;
    const int64_t count =
        !task.shape.empty() ? task.shape.back()
        : c.size            ? *c.size / (64 * stride)
                 : std::min(ceil_div(footprint, touched), budget / 2 / (64 * stride * arrays));
    task.pattern = std::make_shared<sparse_pattern>(
        strided_pattern(task.kernel.name, stride, std::max<int64_t>(1, count)));
  }
  task.shape = {task.pattern->length(), task.pattern->count};
  const int64_t needed = sparse_allocation(*task.pattern, m);
  // Counting takes long for some that will be refused anyway.
  task.stated =
      needed > budget ? stated_work{.allocated_bytes = needed} : sparse_work(*task.pattern, m);
}

inline constexpr family_description family{
    .name = "sparse", .axes = axes, .plan = plan, .takes_patterns = true};

template <class Target>
void add_all(catalogue& to) {
  for (const auto* kernel : {"gather", "scatter", "gs", "multigather", "multiscatter"})
    add_instance<Target, pattern_instance<Target>>(to, family, kernel, "").outline.traversal =
        Target::teams ? &traversals::loop : &traversals::indexed;
  to.wording_of(family.name, "gs").meaning = "a gather and a scatter at once";
}

}  // namespace rafter::sparse
