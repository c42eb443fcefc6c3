#include "rafter/benchmarks/engine/verifier.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>
#include <vector>

#include "rafter/benchmarks/engine/reference_tile.hpp"

namespace rafter {
namespace {

/// The worst disagreement in a part of the grid.
struct findings {
  double error = 0;
  double found = 0;
  double expected = 0;
  int64_t point = 0;
  int field = 0;
  double largest = 0;  ///< Of the expected values.
  double sum = 0;
  double sum_of_magnitudes = 0;

  void merge(const findings& other) {
    const findings mine = *this;
    if (other.error > error) *this = other;
    largest = std::max(mine.largest, other.largest);
    sum = mine.sum + other.sum;
    sum_of_magnitudes = mine.sum_of_magnitudes + other.sum_of_magnitudes;
  }
};

template <class T>
void compare_row(const field_window& window, int field, int64_t point, int64_t count,
                 const double* expected, findings& result) {
  const auto& map = window.map;
  const T* data = static_cast<const T*>(window.data);
  int64_t offset = map.offset(point, 0) - window.first;
  int64_t left = map.run - point % map.run;
  double largest = result.largest;
  for (int64_t i = 0; i < count; ++i) {
    const double found = data[offset++];
    if (--left == 0) {
      offset += map.stride - map.run;
      left = map.run;
    }
    const double error = std::abs(found - expected[i]);
    largest = std::max(largest, std::abs(expected[i]));
    // Written so that NaN fails the comparison.
    if (!(error <= result.error) && std::isfinite(result.error)) {
      result.error = std::isfinite(error) ? error : std::numeric_limits<double>::infinity();
      result.found = found;
      result.expected = expected[i];
      result.point = point + i;
      result.field = field;
    }
  }
  result.largest = largest;
}

/// How many overlapping blocks touch a coordinate.
int64_t visits(const overlap& blocks, int64_t coordinate, int64_t extent) {
  const int64_t last =
      std::min((coordinate + blocks.halo) / blocks.stride(), blocks.blocks(extent) - 1);
  const int64_t before = coordinate + blocks.halo - blocks.block;
  return last - (before < 0 ? -1 : before / blocks.stride());
}

void add_terms(const problem& task, int64_t point, int64_t count, const double* terms,
               findings& result) {
  const bool overlaps = task.traversal == traversal_kind::overlapped && task.blocks.halo > 0;
  const auto& shape = task.shape;
  double sum = 0;
  double magnitudes = 0;
  for (int64_t i = 0; i < count; ++i) {
    double term = terms[i];
    if (overlaps) {
      const int64_t p = point + i;
      term *= visits(task.blocks, p % shape[0], shape[0]);
      if (shape.size() == 3) term *= visits(task.blocks, p / shape[0] % shape[1], shape[1]);
    }
    sum += term;
    magnitudes += std::abs(term);
  }
  result.sum += sum;
  result.sum_of_magnitudes += magnitudes;
}

void check_tile(const problem& task, reference_tile& tile, const box& region,
                const std::vector<field_window>& windows, findings& result) {
  tile.compute(region);
  const int64_t count = region.end[0] - region.begin[0];
  const auto compare = task.element_bytes == 4 ? compare_row<float> : compare_row<double>;
  for (int64_t z = region.begin[2]; z < region.end[2]; ++z) {
    for (int64_t y = region.begin[1]; y < region.end[1]; ++y) {
      const int64_t point = tile.point(region.begin[0], y, z);
      for (int f = task.kernel.inputs; f < task.kernel.fields(); ++f) {
        compare(windows[f], f, point, count, tile.row(f, y, z), result);
      }
      if (task.kernel.sum)
        add_terms(task, point, count, tile.row(task.kernel.fields(), y, z), result);
    }
  }
}

/// Checks a slab on all host threads.
findings check_slab(const problem& task, reference_row reference, const box& slab,
                    const index3& tile_size, const std::vector<field_window>& windows) {
  index3 tiles{};
  for (int d = 0; d < 3; ++d) tiles[d] = ceil_div(slab.end[d] - slab.begin[d], tile_size[d]);
  const int64_t count = tiles[0] * tiles[1] * tiles[2];
  const Kokkos::DefaultHostExecutionSpace host;
  const int parts = static_cast<int>(std::min<int64_t>(host.concurrency(), count));

  std::vector<findings> found(parts);
  const auto check_part = [&](int part) {
    reference_tile tile(task, reference, tile_size);
    findings result;
    for (auto t = share_begin(count, part, parts); t < share_begin(count, part + 1, parts); ++t) {
      const index3 position{t % tiles[0], t / tiles[0] % tiles[1], t / tiles[0] / tiles[1]};
      box region;
      for (int d = 0; d < 3; ++d) {
        region.begin[d] = slab.begin[d] + position[d] * tile_size[d];
        region.end[d] = std::min(region.begin[d] + tile_size[d], slab.end[d]);
      }
      check_tile(task, tile, region, windows, result);
    }
    found[part] = result;
  };
  Kokkos::parallel_for("rafter::verify", Kokkos::RangePolicy(host, 0, parts), check_part);
  host.fence("rafter::verify");

  findings all;
  for (const auto& part : found) all.merge(part);
  return all;
}

std::optional<std::string> judge(const problem& task, const findings& all, double sum) {
  const double epsilon = task.element_bytes == 4 ? std::numeric_limits<float>::epsilon()
                                                 : std::numeric_limits<double>::epsilon();
  std::ostringstream message;
  message.precision(task.element_bytes == 4 ? 9 : 17);

  // One rounding for each operation and one for a constant, at the scale of the largest result.
  const int roundings = task.kernel.flops == 0 ? 0 : task.kernel.flops * task.kernel.steps + 1;
  if (!std::isfinite(all.error) || all.error > roundings * epsilon * all.largest) {
    message << "field " << all.field << " at point " << all.point << " is " << all.found
            << ", but should be " << all.expected;
    return message.str();
  }

  // Short runs are summed in the field's type, and their sums in f64, where errors add at random.
  const double tolerance =
      (roundings + 4) * epsilon +
      std::sqrt(static_cast<double>(task.points())) * std::numeric_limits<double>::epsilon();
  if (task.kernel.sum && !(std::abs(sum - all.sum) <= tolerance * all.sum_of_magnitudes)) {
    message << "the sum is " << sum << ", but should be " << all.sum;
    return message.str();
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> compare_with_reference(const problem& task, reference_row reference,
                                                  const field_reader& read, double sum) {
  const index3 grid = reference_grid(task);
  const index3 tile_size = task.kernel.rank == 3   ? index3{128, 16, 8}
                           : task.kernel.rank == 2 ? index3{256, 1, 64}
                                                   : index3{2048, 1, 1};
  // Slabs of the slowest dimension bound what is copied from a device at once.
  constexpr int64_t slab_points = int64_t{1} << 22;
  const int slowest = task.stencil() ? 2 : 0;
  const int64_t layer = task.points() / grid[slowest];
  const int64_t thickness = round_up(ceil_div(slab_points, layer), tile_size[slowest]);

  findings all;
  for (int64_t first = 0; first < grid[slowest]; first += thickness) {
    box slab{{}, grid};
    slab.begin[slowest] = first;
    slab.end[slowest] = std::min(first + thickness, grid[slowest]);
    std::vector<field_window> windows(task.kernel.fields());
    for (int f = task.kernel.inputs; f < task.kernel.fields(); ++f) {
      windows[f] = read(f, first * layer, slab.end[slowest] * layer);
    }
    all.merge(check_slab(task, reference, slab, tile_size, windows));
  }
  return judge(task, all, sum);
}

}  // namespace rafter
