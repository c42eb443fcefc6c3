#include <Kokkos_Core.hpp>

#include <cmath>

#include "rafter/benchmarks/engine/runtime/spaces.hpp"
#include "rafter/benchmarks/engine/verify/inputs.hpp"
#include "rafter/benchmarks/engine/verify/verifier.hpp"

namespace rafter {

namespace {

class hashed_grid final : public grid_values {
 public:
  explicit hashed_grid(const input_source& inputs) : inputs_(inputs) {}

  void move_to(int64_t point) {
    for (int d = 0; d < 4; ++d) at_[d] = inputs_.axes.coordinate(point, d);
  }
  double operator()(int field, int64_t i, int64_t j, int64_t k, int64_t l) const override {
    const auto& below = inputs_.left_axes.below;
    return inputs_.of_left_point(i + j * below[1] + k * below[2] + l * below[3], field);
  }
  int64_t coordinate(int dimension) const override { return at_[dimension]; }
  int64_t extent(int dimension) const override { return inputs_.axes.extent[dimension]; }

 private:
  const input_source& inputs_;
  int64_t at_[4] = {};
};

struct worst_element {
  double error = 0, found = 0, expected = 0;
  int64_t point = 0;
  double largest = -1;  ///< Of the expected values; negative if none is a number.

  void merge(const worst_element& other) {
    const double most = std::max(largest, other.largest);
    if (other.error > error) *this = other;
    largest = most;
  }
};

/// A point that neither side has set is NaN on both.
template <class Expected>
worst_element compare_field(const problem& task, const input_source& inputs,
                            const field_window& window, const Expected& expected) {
  const auto host = current_space<host_target::space>();
  std::vector<worst_element> parts(host.concurrency());
  Kokkos::parallel_for("rafter::verify", Kokkos::RangePolicy(host, 0, parts.size()), [&](int part) {
    hashed_grid grid(inputs);
    worst_element worst;
    std::array<double, 1024> found{};
    const int64_t end = share_begin(task.points(), part + 1, std::ssize(parts));
    for (int64_t first = share_begin(task.points(), part, std::ssize(parts)); first < end;
         first += std::ssize(found)) {
      const int64_t count = std::min<int64_t>(end - first, std::ssize(found));
      window.read(first, count, found.data());
      for (int64_t i = 0; i < count; ++i) {
        const double wanted = expected(grid, first + i);
        if (std::isnan(wanted) && std::isnan(found[i])) continue;
        const double error = std::abs(found[i] - wanted);
        worst.merge({std::isnan(error) ? INFINITY : error, found[i], wanted, first + i,
                     std::isfinite(wanted) ? std::abs(wanted) : 0});
      }
    }
    parts[part] = worst;
  });
  host.fence("rafter::verify");
  for (const auto& part : parts) parts[0].merge(part);
  return parts[0];
}

}  // namespace

std::optional<std::string> compare_free_form(const problem& task, const kernel_checks& checks,
                                             const void* object, const field_reader& read,
                                             const field_reader& other) {
  const kernel_info& info = task.kernel;
  const input_source inputs(task, checks.initial);
  const double tolerance =
      std::max(info.tolerance, (std::max(info.flops, 32) + 1) * epsilon_of(task));
  for (int f = 0; f < info.fields(); ++f) {
    const bool compares = f >= info.inputs && checks.free_form == nullptr;
    const field_window theirs = compares ? other(f, 0, task.points()) : field_window{};
    const auto worst = compare_field(task, inputs, read(f, 0, task.points()),
                                     [&](hashed_grid& grid, int64_t point) {
                                       if (f < info.inputs) return inputs(point, f);
                                       double value = 0;
                                       if (compares) {
                                         theirs.read(inputs.in_order_left(point), 1, &value);
                                         return value;
                                       }
                                       grid.move_to(point);
                                       return checks.free_form(object, grid, f);
                                     });
    const auto field = "field " + std::to_string(f);
    if (f < info.inputs && worst.error > 0)
      return field + " is an input, but the kernel wrote to it";
    if (worst.largest < 0) return field + " is declared, but never set";
    if (worst.error > tolerance * worst.largest)
      return wrong_element(task, f, worst.point, worst.found, worst.expected) +
             (compares ? ", as it is in field_last with order left" : "");
  }
  return std::nullopt;
}

}  // namespace rafter
