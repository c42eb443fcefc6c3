#pragma once

#include <cmath>
#include <limits>

#include "rafter/benchmarks/core/metrics.hpp"
#include "rafter/benchmarks/kernels/spmv/loops.hpp"
#include "rafter/benchmarks/support/stopwatch.hpp"

namespace rafter::spmv {

/// A matrix in its format, with x and y. What multiplies them is left open.
template <class Target>
class product : public instance {
 public:
  product(const problem& task, const machine& /*m*/)
      : task_(task),
        x_(make_array<memory>("spmv x", task.matrix->columns)),
        y_(make_array<memory>("spmv y", task.matrix->rows())),
        csr_(arrays_.upload(space_, *task.matrix)) {
    if (is_csr()) return;
    matrix_arrays<space> converted;
    // The first may have to wait for the system to find its pages.
    for (int attempt = 0; attempt < 2; ++attempt) {
      converted = {};
      space_.fence(label);
      const stopwatch clock;
      sliced_ =
          converted.template convert<C>(space_, *task.matrix, csr_, task.details_as<storage>());
      conversion_seconds_ = std::min(conversion_seconds_, clock.seconds());
    }
    arrays_ = converted;
    csr_ = {};
  }

  void retune(const tuning_values& values) override { task_.tuning = values; }

  void reset() override {
    fill_array(space_, x_, 0);
    fill_array(space_, y_, -1);
  }

  std::optional<std::string> verify() override {
    reset();
    run();
    space_.fence(label);
    const auto y = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), y_);
    int64_t first = 0;
    Kokkos::parallel_reduce(
        "rafter::verify",
        each_index<host_target::space>(current_space<host_target::space>(), 0, y.size()),
        first_wrong_row{task_.matrix.get(), y.data()}, Kokkos::Min<int64_t>(first));
    if (first >= task_.matrix->rows()) return std::nullopt;
    return "row " + std::to_string(first) + " of the product is " + std::to_string(y(first)) +
           ", and not " + std::to_string(reference(*task_.matrix, first).first);
  }

  counters own_metrics() override {
    counters own{{metric::nonzeros, static_cast<double>(task_.matrix->nonzeros())}};
    if (!is_csr()) own[metric::conversion_seconds] = conversion_seconds_;
    return own;
  }

  std::vector<std::span<char>> host_arrays() const override {
    if (is_device<space>) return {};
    std::vector all{bytes_of(x_), bytes_of(y_)};
    arrays_.add_spans(all);
    return all;
  }

  /// A row's sum from the matrix as it was given, and how far rounding may take it from that.
  static std::pair<double, double> reference(const sparse_matrix& a, int64_t row) {
    double sum = 0, size = 0;
    const auto add = [&](int64_t column, double value) {
      sum += value * input_value(column, 0);
      size += std::abs(value) * input_value(column, 0);
    };
    if (a.of_grid()) each_neighbour({a.grid[0], a.grid[1], a.grid[2]}, row, add);
    for (index j = a.starts[row]; !a.of_grid() && j < a.starts[row + 1]; ++j)
      add(a.indices[j], a.values[j]);
    using limits = std::numeric_limits<double>;
    return {sum, 2.0 * (a.starts[row + 1] - a.starts[row]) *
                     (limits::epsilon() * size + limits::denorm_min())};
  }

  struct first_wrong_row {
    const sparse_matrix* a;
    const double* y;

    void operator()(int64_t row, int64_t& first) const {
      const auto [sum, bound] = reference(*a, row);
      if (!(std::abs(y[row] - sum) <= bound)) first = std::min(first, row);
    }
  };

 protected:
  using space = typename Target::space;
  using memory = typename Target::memory;
  static constexpr int C = slice_height(Target::teams);
  static constexpr const char* label = "spmv/product";

  bool is_csr() const { return task_.details_as<storage>().kind == format::csr; }
  vectors both() const { return {x_.data(), y_.data()}; }

  problem task_;
  space space_ = current_space<space>();
  plain_array<memory> x_, y_;
  matrix_arrays<space> arrays_;
  csr_rows csr_;
  sliced_rows<C> sliced_{};
  double conversion_seconds_ = INFINITY;
};

template <class Target>
struct plain_product final : product<Target> {
  using base = product<Target>;
  using base::base;

  int64_t run() override {
    using items = each_index<typename Target::space>;
    constexpr int rows = Target::teams ? 1 : base::C;
    const auto count = static_cast<int64_t>(this->y_.size());
    if (this->is_csr()) {
      Kokkos::parallel_for(base::label, items(this->space_, 0, count),
                           plain_csr{this->csr_, this->both()});
    } else {
      Kokkos::parallel_for(base::label, items(this->space_, 0, ceil_div(count, rows)),
                           plain_slices<base::C, rows>{this->sliced_, this->both()});
    }
    return 1;
  }
};

template <class Target>
struct tuned_product final : product<Target> {
  using base = product<Target>;
  using base::base;

  int64_t run() override {
    if constexpr (Target::teams) {
      in_teams();
    } else {
      on_threads();
    }
    return 1;
  }

 private:
  void on_threads() const {
    const auto policy = one_for_each_thread(this->space_);
    const int parts = this->space_.concurrency();
    const int64_t ahead = this->task_.tuned(keys::prefetch) / 8;
    if (this->is_csr())
      return Kokkos::parallel_for(base::label, policy,
                                  cpu_csr{this->csr_, this->both(), ahead, parts});
    if (this->sliced_.starts == nullptr)
      return Kokkos::parallel_for(base::label, policy,
                                  cpu_ell<base::C>{this->sliced_, this->both(), ahead, parts});
    Kokkos::parallel_for(base::label, policy,
                         cpu_slices<base::C>{this->sliced_, this->both(), ahead, parts});
  }

  void in_teams() const {
    using teams =
        Kokkos::TeamPolicy<typename Target::space, Kokkos::LaunchBounds<max_pointwise_team, 1>>;
    using member = typename teams::member_type;
    const auto team = static_cast<int>(this->task_.tuned(keys::team));
    const auto lanes = static_cast<int>(std::bit_floor(static_cast<unsigned>(
        std::min<int64_t>({this->task_.tuned(keys::lanes), team, teams::vector_length_max()}))));
    const int rows = team / lanes;
    const teams policy(this->space_, static_cast<int>(ceil_div(this->y_.size(), rows)), rows,
                       lanes);
    if (this->is_csr())
      return Kokkos::parallel_for(base::label, policy, team_csr<member>{this->csr_, this->both()});
    Kokkos::parallel_for(base::label, policy,
                         team_slices<member, base::C>{this->sliced_, this->both()});
  }
};

template <class Target, class Instance>
variant& add_product(catalogue& to, const char* method) {
  variant& v = add_instance<Target, Instance>(to, family, "product", "y = A x, for a sparse A");
  v.method = method;
  return v;
}

template <class Target>
void add_all(catalogue& to) {
  add_product<Target, plain_product<Target>>(to, "plain");
  add_product<Target, tuned_product<Target>>(to, "tuned").outline.traversal = &tuned_rows;
}

}  // namespace rafter::spmv
