#pragma once

#include <cmath>

#include "rafter/benchmarks/engine/runtime/memory.hpp"
#include "rafter/benchmarks/exchange/exchange.hpp"
#include "rafter/benchmarks/kernels/plain_array.hpp"

// A rank's arrays, and what the undivided grid says that they must hold.
namespace rafter::halos {

/// Where a rank's array lies in the whole grid, which is periodic.
struct part_place {
  int64_t grid[3], first[3], owned[3], array[3], width;

  /// In how many dimensions a point of the array lies among the ghost cells; 4 in the padding.
  RAFTER_INLINE int outside(int64_t x, int64_t y, int64_t z) const {
    const auto is_ghost = [&](int64_t at, int d) {
      return at < width || at >= width + owned[d] ? 1 : 0;
    };
    return x >= owned[0] + 2 * width ? 4 : is_ghost(x, 0) + is_ghost(y, 1) + is_ghost(z, 2);
  }

  RAFTER_INLINE double input(int64_t x, int64_t y, int64_t z, int field) const {
    const auto in_grid = [&](int64_t at, int d) {
      at += first[d] - width;
      return at >= 0 && at < grid[d] ? at : (at % grid[d] + grid[d]) % grid[d];
    };
    return input_value(in_grid(x, 0) + grid[0] * (in_grid(y, 1) + grid[1] * in_grid(z, 2)), field);
  }

  double star7(int64_t x, int64_t y, int64_t z, int f) const {
    double sum = 28 * input(x, y, z, f);
    for (const int side : {-1, 1}) {
      sum += (8 + side) * input(x + side, y, z, f) + (12 + side) * input(x, y + side, z, f) +
             (16 + side) * input(x, y, z + side, f);
    }
    return sum / 100;
  }
};

/// With the inputs at the points that the rank owns, and NaN elsewhere or if `number` is negative.
struct fill_part {
  part_place part;
  field_descriptor field;
  int number;

  KOKKOS_FUNCTION void operator()(int64_t row) const {
    const int64_t y = row % part.array[1], z = row / part.array[1];
    for (int64_t x = 0; x < part.array[0]; ++x) {
      static_cast<double*>(field.data)[field.offset(row * part.array[0] + x)] =
          number >= 0 && part.outside(x, y, z) == 0 ? part.input(x, y, z, number)
                                                    : fill_field<double>::poison;
    }
  }
};

/// Finds a field's first wrong point.
struct check_part {
  part_place part;
  field_descriptor field;  ///< On the host.
  int number;
  int most_outside;  ///< Of the points that must hold an input; -1 for the stencil's results.

  double expected(int64_t x, int64_t y, int64_t z) const {
    return most_outside < 0 ? part.star7(x, y, z, number) : part.input(x, y, z, number);
  }
  double found(int64_t point) const {
    return static_cast<double*>(field.data)[field.offset(point)];
  }

  void operator()(int64_t row, int64_t& first) const {
    const int64_t y = row % part.array[1], z = row / part.array[1];
    for (int64_t x = 0, point = row * part.array[0]; x < part.array[0]; ++x, ++point) {
      if (part.outside(x, y, z) <= std::max(0, most_outside) &&
          !(std::abs(found(point) - expected(x, y, z)) <= (most_outside < 0 ? 1e-14 : 0)))
        first = std::min(first, point);
    }
  }
};

template <class Space>
class part_data {
 public:
  part_data(const part_place& part, const field_map& map, int count, int stagger) : part_(part) {
    // A sweep over an AoS may load a record before the first and after the last.
    constexpr int64_t margin = 256;
    field_store store{{}, map};
    for (int a = 0; a < map.allocations; ++a) {
      store.allocation[a] =
          8 * margin + allocate_array(owners_.emplace_back(), "halo array",
                                      8 * (map.span + 2 * margin), 2 * a + stagger);
    }
    for (int f = 0; f < count; ++f) fields.push_back(store.field(f, 8));
  }

  void fill(const Space& space, bool with_inputs) const {
    for (int f = 0; f < std::ssize(fields); ++f)
      Kokkos::parallel_for("rafter::fill", each_row(space),
                           fill_part{part_, fields[f], with_inputs ? f : -1});
    space.fence("rafter::fill");
  }

  /// `most_outside` is as for check_part.
  std::optional<std::string> check(int most_outside) const {
    typename bytes::host_mirror_type on_host;
    for (int f = 0; f < std::ssize(fields); ++f) {
      const bytes& owner = owners_[std::min<size_t>(f, owners_.size() - 1)];
      if (f < std::ssize(owners_))
        on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), owner);
      check_part test{part_, fields[f], f, most_outside};
      test.field.data = on_host.data() + (static_cast<char*>(fields[f].data) - owner.data());
      int64_t first = 0;
      Kokkos::parallel_reduce("rafter::verify", each_row(current_space<host_target::space>()), test,
                              Kokkos::Min<int64_t>(first));
      if (first == std::numeric_limits<int64_t>::max()) continue;
      const int64_t row = first / part_.array[0];
      const int64_t x = first % part_.array[0], y = row % part_.array[1], z = row / part_.array[1];
      return "field " + std::to_string(f) + " is " + std::to_string(test.found(first)) + " at (" +
             std::to_string(x) + ", " + std::to_string(y) + ", " + std::to_string(z) +
             ") of the rank's array, but the undivided grid gives " +
             std::to_string(test.expected(x, y, z));
    }
    return std::nullopt;
  }

  void add_spans(std::vector<std::span<char>>& to) const {
    for (const auto& owner : owners_) to.emplace_back(owner.data(), owner.size());
  }

  halo_fields fields;  ///< With the layout's runs.

 private:
  using bytes = Kokkos::View<char*, typename Space::memory_space>;

  template <class On>
  auto each_row(const On& space) const {
    return Kokkos::RangePolicy<On, Kokkos::IndexType<int64_t>>(space, 0,
                                                               part_.array[1] * part_.array[2]);
  }

  part_place part_;
  std::vector<bytes> owners_;
};

}  // namespace rafter::halos
