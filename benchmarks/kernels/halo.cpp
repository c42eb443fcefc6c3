#include "rafter/benchmarks/kernels/builtin.hpp"
#include "rafter/benchmarks/kernels/halo/part_data.hpp"
#include "rafter/benchmarks/kernels/halo/sweep.hpp"
#include "rafter/benchmarks/ranks/ranks.hpp"
#include "rafter/benchmarks/support/stopwatch.hpp"

namespace rafter {
namespace halos {

/// What tells the variants apart.
struct arrangement {
  field_map (*map)(const coordinates<3>&, int fields);
  bool in_blocks, overlapped;
};

/// A rank that a case has no part for. It only keeps the others company at their barriers.
class idle_rank : public instance {
 public:
  explicit idle_rank(const problem& task) : sweeps_(sweeps(task)) {}

  bool waits_for_ranks() const override { return true; }
  void reset() override {}
  int64_t run() override { return 1; }
  std::optional<std::string> verify() override { return std::nullopt; }
  counters own_metrics() override { return metrics_of({}, 0); }

 protected:
  counters metrics_of(const std::array<face_times, 3>& times, double sweep_seconds) const {
    counters own;
    for (int d = 0; d < 3; ++d) {
      const auto [pack, send, unpack] = face_metrics[d];
      own.insert({{pack, times[d].pack}, {send, times[d].send}, {unpack, times[d].unpack}});
    }
    if (sweeps_) own[metric::sweep_seconds] = sweep_seconds;
    return own;
  }

 private:
  bool sweeps_;
};

template <class Target>
class rank_part final : public idle_rank {
  using space = typename Target::space;

 public:
  rank_part(const problem& task, const machine& m, const arrangement& how,
            const halo_pattern& pattern)
      : idle_rank(task),
        pattern_(pattern),
        overlapped_(how.overlapped),
        exchange_(make_exchange<Target>(space_, pattern, ranks::joined().messages())) {
    const auto& grid = task.details_as<halo_grid>();
    const point3 array = array_extents(task, pattern.extents, m.gpu);
    for (int d = 0; d < 3; ++d) {
      place_.grid[d] = grid.points[d];
      place_.first[d] = pattern.first[d];
      place_.owned[d] = pattern.owned[d];
      place_.array[d] = array[d];
    }
    place_.width = grid.width;
    const field_map map = how.map({array[0], array[1], array[2]}, task.stored_fields);
    for (int copy = 0; copy < (sweeps(task) ? 2 : 1); ++copy)
      data_.emplace_back(place_, map, task.stored_fields, copy);
    for (const auto& field : data_[0].fields)
      exchanged_.push_back(with_steps(field, {array, true}, how.in_blocks));
    if (sweeps(task))
      sweep_ =
          std::make_unique<star7_sweep<Target>>(task, m, array, data_[0].fields, data_[1].fields);
  }

  void retune(const tuning_values& values) override {
    if (sweep_) sweep_->retune(values);
  }

  void reset() override {
    for (size_t copy = 0; copy < data_.size(); ++copy) data_[copy].fill(space_, copy == 0);
  }

  int64_t run() override {
    exchange_->start(exchanged_);
    if (overlapped_) sweep_->whole(space_);
    exchange_->finish();
    if (overlapped_) {
      sweep_borders();
    } else if (sweep_) {
      sweep_->whole(space_);
    }
    return 1;
  }

  /// Both exchanges run even if the first was wrong, since the other ranks wait for them.
  std::optional<std::string> verify() override {
    const int most_outside = pattern_.corners ? 3 : 1;
    data_[0].fill(space_, true);
    exchange_->exchange_in_steps(exchanged_);
    auto wrong = data_[0].check(most_outside);
    reset();
    run();
    space_.fence("rafter::verify");
    if (!wrong) wrong = data_[0].check(most_outside);
    return wrong || !sweep_ ? wrong : data_[1].check(-1);
  }

  /// The faces follow a sweep, as they do in a step, since that decides what is in the caches.
  counters own_metrics() override {
    const stopwatch clock;
    if (sweep_) sweep_->whole(space_);
    space_.fence("halo/star7");
    const double seconds = clock.seconds();
    if (!sweep_) exchange_->exchange_in_steps(exchanged_);
    return metrics_of(exchange_->exchange_in_steps(exchanged_), seconds);
  }

  std::vector<std::span<char>> host_arrays() const override {
    std::vector<std::span<char>> all;
    for (size_t copy = 0; copy < data_.size() && !is_device<space>; ++copy)
      data_[copy].add_spans(all);
    return all;
  }

 private:
  /// The layers beside another rank, which were computed before its values had come.
  void sweep_borders() {
    for (int d = 0; d < 3; ++d) {
      if (pattern_.ranks[d] == 1) continue;
      const int64_t w = place_.width;
      for (const int64_t layer : {w, w + pattern_.owned[d] - 1}) {
        point3 begin{w, w, w},
            end{w + pattern_.owned[0], w + pattern_.owned[1], w + pattern_.owned[2]};
        begin[d] = layer;
        end[d] = layer + 1;
        sweep_->part(space_, begin, end);
      }
    }
  }

  space space_ = current_space<space>();
  halo_pattern pattern_;
  bool overlapped_;
  std::unique_ptr<halo_exchange> exchange_;
  part_place place_{};
  std::vector<part_data<space>> data_;  ///< The inputs, and the stencil's outputs.
  halo_fields exchanged_;
  std::unique_ptr<star7_sweep<Target>> sweep_;
};

template <class Target, layout Layout>
void add_layout(catalogue& to, std::string_view kernel, std::string_view method) {
  const arrangement how{Layout::map, in_blocks<storage_of<Layout>>, method == "overlapped"};
  variant& v = to.variants.emplace_back(
      variant{"halo", &family, Target::name(), std::string(method), std::string(Layout::name)});
  v.on_host = !is_device<typename Target::space>;
  v.outline.kernel.name = kernel;
  v.outline.separate = Layout::map({1, 1, 1}, 2).allocations > 1;
  v.outline.in_rows = storage_of<Layout> == storage_class::rows;
  if (sweeps(v.outline)) v.outline.traversal = &exchange_and_sweep;
  v.run_length = [how](const problem& task) {
    const auto [nx, ny, nz] = largest_extents(task, Target::teams);
    const field_map map = how.map({nx, ny, nz}, task.stored_fields);
    return common_run(map, map, nx * ny * nz);
  };
  v.make = [how](const problem& task, const machine& m) -> std::unique_ptr<instance> {
    const auto& grid = task.details_as<halo_grid>();
    const int rank = ranks::joined().rank(), used = grid.ranks[0] * grid.ranks[1] * grid.ranks[2];
    if (rank >= used) return std::make_unique<idle_rank>(task);
    return std::make_unique<rank_part<Target>>(task, m, how, halo_pattern(grid, rank, used));
  };
}

template <class Target>
void add_all(catalogue& to) {
  for (const auto& names :
       {std::pair{"exchange", "tuned"}, {"star7", "tuned"}, {"star7", "overlapped"}}) {
    detail::family_builder<Target, stencil::star7, double>::template each_layout<3, true>(
        [&]<layout Layout>(std::type_identity<Layout>) {
          if constexpr (detail::is_left<typename Layout::order>)
            add_layout<Target, Layout>(to, names.first, names.second);
        });
  }
}

}  // namespace halos

void add_halo(catalogue& to) {
  halos::add_all<device_target>(to);
#ifdef RAFTER_HAS_DEVICE
  halos::add_all<host_target>(to);
#endif
  to.wording_of("halo", "exchange").meaning = "fills the ghost cells of a divided grid";
  to.wording_of("halo", "star7").meaning =
      "an exchange of faces, and a 7-point stencil on every field";
}

}  // namespace rafter
