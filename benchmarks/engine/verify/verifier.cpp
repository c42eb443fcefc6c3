#include "rafter/benchmarks/engine/verify/verifier.hpp"

#include <Kokkos_Core.hpp>

#include <cmath>
#include <sstream>

#include "rafter/benchmarks/engine/runtime/spaces.hpp"
#include "rafter/benchmarks/engine/verify/reference_tile.hpp"

namespace rafter {

namespace {

/// Of a part of the grid.
struct findings {
  std::optional<std::string> wrong;
  double sum = 0;
  double sum_of_magnitudes = 0;
  double sum_of_errors = 0;
  double least = INFINITY, most = -INFINITY, largest_error = 0;

  void add(double term, double times, double error) {
    // A column has one term, and a kept edge none.
    if (!std::isinf(term))
      merge({{}, times * term, times * std::abs(term), times * error, term, term, error});
  }

  void merge(const findings& other) {
    if (!wrong && other.wrong) wrong = other.wrong;
    sum += other.sum;
    sum_of_magnitudes += other.sum_of_magnitudes;
    sum_of_errors += other.sum_of_errors;
    least = std::min(least, other.least);
    most = std::max(most, other.most);
    largest_error = std::max(largest_error, other.largest_error);
  }
};

/// How many overlapping blocks touch a coordinate.
int64_t visits(const overlap& blocks, int64_t coordinate, int64_t extent) {
  const int64_t last =
      std::min((coordinate + blocks.halo) / blocks.stride(), blocks.blocks(extent) - 1);
  const int64_t before = coordinate + blocks.halo - blocks.block;
  return last - (before < 0 ? -1 : before / blocks.stride());
}

/// One rounding for each operation, and one for a constant.
int roundings(const problem& task) {
  return task.kernel.flops == 0 ? 0 : task.kernel.flops * task.kernel.steps + 1;
}

/// Checks tiles on one thread. Bounding each point's error is slow, so it is done only for a tile
/// that a few roundings at each field's own scale do not explain.
class tile_checker {
 public:
  tile_checker(const problem& task, const kernel_checks& checks, const void* object,
               const index3& size, const std::vector<field_window>& windows)
      : task_(task),
        checks_(checks),
        object_(object),
        size_(size),
        windows_(windows),
        expected_(task, checks, object, size, false),
        found_(std::min(size[0], reference_grid(task)[0])) {}

  void check(const tile_box& region, bool bound_the_sum, findings& result) {
    region_ = region;
    count_ = region.end[0] - region.begin[0];
    bounded_ = false;
    expected_.compute(region);
    for (int f = task_.kernel.inputs; f < task_.kernel.fields() && !result.wrong; ++f)
      result.wrong = check_field(f);
    if (task_.kernel.reduces()) add_terms(bound_the_sum, result);
  }

 private:
  const double* errors(int field, int64_t y, int64_t z) {
    if (!bounds_) bounds_.emplace(task_, checks_, object_, size_, true);
    if (!std::exchange(bounded_, true)) bounds_->compute(region_);
    return bounds_->row(field, y, z) + bounds_->to_errors();
  }

  /// A kernel with colours is measured on colour 0.
  bool is_other_colour(int64_t i, int64_t y, int64_t z) const {
    return task_.kernel.colours > 1 && (region_.begin[0] + i + y + z) % 2 == 1;
  }

  std::optional<std::string> check_field(int f) {
    double largest = 0;
    for (int64_t z = region_.begin[2]; z < region_.end[2]; ++z) {
      for (int64_t y = region_.begin[1]; y < region_.end[1]; ++y) {
        const double* expected = expected_.row(f, y, z);
        const int64_t point = expected_.point(region_.begin[0], y, z);
        windows_[f].read(point, count_, found_.data());
        for (int64_t i = 0; i < count_; ++i) largest = std::max(largest, std::abs(expected[i]));
        const double usual = roundings(task_) * epsilon_of(task_) * largest;
        for (int64_t i = 0; i < count_; ++i) {
          if (is_other_colour(i, y, z)) {
            const double before =
                f < task_.kernel.reads() ? expected_.input_row(f, y, z)[i] : found_[i];
            if (f >= task_.kernel.reads() || found_[i] == before) continue;
            return wrong_element(task_, f, point + i, found_[i], before);
          }
          const double error = std::abs(found_[i] - expected[i]);
          if (std::isfinite(error) && error <= usual) continue;
          // Twice, since the reference rounds too. A narrower field rounds once more.
          const double bound = std::max(usual, 2 * errors(f, y, z)[i]);
          const auto stored = [&](double value) {
            return task_.kinds.empty() ? value : as_stored(value, task_.kinds[f]);
          };
          if (!std::isfinite(error) || !(found_[i] >= stored(expected[i] - bound) &&
                                         found_[i] <= stored(expected[i] + bound)))
            return wrong_element(task_, f, point + i, found_[i], expected[i]);
        }
      }
    }
    return std::nullopt;
  }

  void add_terms(bool with_errors, findings& result) {
    const bool overlaps = task_.traversal->overlaps && task_.blocks.halo > 0;
    const auto& shape = task_.shape;
    const int field = task_.kernel.fields() + task_.kernel.scratch;
    findings own;
    for (int64_t z = region_.begin[2]; z < region_.end[2]; ++z) {
      for (int64_t y = region_.begin[1]; y < region_.end[1]; ++y) {
        const double* terms = expected_.row(field, y, z);
        for (int64_t i = 0; i < count_; ++i) {
          double times = 1;
          if (overlaps) {
            const int64_t p = region_.begin[0] + i;
            times *= visits(task_.blocks, p % shape[0], shape[0]);
            if (shape.size() == 3) times *= visits(task_.blocks, p / shape[0] % shape[1], shape[1]);
          }
          if (!is_other_colour(i, y, z))
            own.add(terms[i], times, with_errors ? errors(field, y, z)[i] : 0);
        }
      }
    }
    result.merge(own);
  }

  const problem& task_;
  const kernel_checks& checks_;
  const void* object_;
  index3 size_;
  const std::vector<field_window>& windows_;
  reference_tile expected_;
  std::optional<reference_tile> bounds_;
  std::vector<double> found_;
  tile_box region_;
  int64_t count_ = 0;
  bool bounded_ = false;
};

/// Checks a slab on all host threads.
template <class MakeChecker>
findings check_slab(const tile_box& slab, const index3& tile_size, bool bound_the_sum,
                    const MakeChecker& make_checker) {
  index3 tiles{};
  for (int d = 0; d < 3; ++d) tiles[d] = ceil_div(slab.end[d] - slab.begin[d], tile_size[d]);
  const int64_t count = tiles[0] * tiles[1] * tiles[2];
  const auto host = current_space<host_target::space>();
  const int parts = static_cast<int>(std::min<int64_t>(host.concurrency(), count));
  std::vector<findings> found(parts);
  const auto check_part = [&](int part) {
    tile_checker checker = make_checker();
    for (auto t = share_begin(count, part, parts);
         t < share_begin(count, part + 1, parts) && !found[part].wrong; ++t) {
      const index3 position{t % tiles[0], t / tiles[0] % tiles[1], t / tiles[0] / tiles[1]};
      tile_box region;
      for (int d = 0; d < 3; ++d) {
        region.begin[d] = slab.begin[d] + position[d] * tile_size[d];
        region.end[d] = std::min(region.begin[d] + tile_size[d], slab.end[d]);
      }
      checker.check(region, bound_the_sum, found[part]);
    }
  };
  Kokkos::parallel_for("rafter::verify", Kokkos::RangePolicy(host, 0, parts), check_part);
  host.fence("rafter::verify");
  findings all;
  for (const auto& part : found) all.merge(part);
  return all;
}

findings check_grid(const problem& task, const kernel_checks& checks, const void* object,
                    const field_reader& read, bool bound_the_sum) {
  const index3 grid = reference_grid(task);
  index3 tile_size = task.kernel.rank == 3   ? index3{128, 16, 8}
                     : task.kernel.rank == 2 ? index3{256, 1, 64}
                                             : index3{2048, 1, 1};
  if (task.kernel.column) tile_size = task.left ? index3{64, 4, grid[2]} : index3{grid[0], 16, 8};
  // Slabs of the slowest dimension bound what is copied from a device at once.
  const int64_t slab_points = (int64_t{1} << 22) / (task.contiguous() ? 1 : task.kernel.fields());
  const int slowest = task.stencil() ? 2 : 0;
  const int64_t layer = task.points() / grid[slowest];
  const int64_t thickness = round_up(ceil_div(slab_points, layer), tile_size[slowest]);

  findings all;
  for (int64_t first = 0; first < grid[slowest] && !all.wrong; first += thickness) {
    tile_box slab{{}, grid};
    slab.begin[slowest] = first;
    slab.end[slowest] = std::min(first + thickness, grid[slowest]);
    std::vector<field_window> windows(task.kernel.fields());
    for (int f = task.kernel.inputs; f < task.kernel.fields(); ++f)
      windows[f] = read(f, first * layer, slab.end[slowest] * layer);
    all.merge(check_slab(slab, tile_size, bound_the_sum,
                         [&] { return tile_checker(task, checks, object, tile_size, windows); }));
  }
  return all;
}

template <class T>
void read_as(const field_window& window, int64_t point, int64_t count, double* to) {
  const auto& field = window.field;
  const T* from = static_cast<const T*>(field.data) + (field.offset(point) - window.first);
  if (field.run == 1) {
    for (int64_t i = 0; i < count; ++i) to[i] = from[i * field.stride];
    return;
  }
  for (int64_t left = field.run - point % field.run; count > left; left = field.run) {
    to = std::copy_n(from, left, to);
    from += left + field.gap();
    count -= left;
  }
  std::copy_n(from, count, to);
}

}  // namespace

void field_window::read(int64_t point, int64_t count, double* to) const {
  with_type_of(field, [&]<class T>(T) { read_as<T>(*this, point, count, to); });
}

std::string wrong_element(const problem& task, int field, int64_t point, double found,
                          double expected) {
  std::ostringstream message;
  message.precision(task.element_bytes == 4 ? 9 : 17);
  message << "field " << field << " at point " << point << " is " << found;
  if (std::isfinite(expected)) {
    message << ", but should be " << expected;
  } else {
    message << ", and not finite in the reference; give the kernel an initial() with inputs that "
               "suit it";
  }
  return message.str();
}

std::optional<std::string> compare_with_reference(const problem& task, const kernel_checks& checks,
                                                  const void* object, const field_reader& read,
                                                  double sum) {
  findings all = check_grid(task, checks, object, read, false);
  if (all.wrong || !task.kernel.reduces()) return all.wrong;
  const reduction kind = task.kernel.reduce;
  const bool adds = kind != reduction::min && kind != reduction::max;
  const double expected = adds ? all.sum : kind == reduction::min ? all.least : all.most;
  const double scale = adds ? all.sum_of_magnitudes : std::abs(expected);
  // Short runs are summed in the field's type, and their sums in f64, where errors add at random.
  const double adding =
      adds
          ? (4 * epsilon_of(task) + std::sqrt(static_cast<double>(task.points())) * 0x1p-52) * scale
          : 0;
  // Kokkos's minimum of nothing is the largest number.
  if (std::isinf(expected) && std::abs(sum) >= std::numeric_limits<double>::max())
    return std::nullopt;
  const double error = std::abs(sum - expected);
  if (std::isfinite(expected) && error <= adding + roundings(task) * epsilon_of(task) * scale)
    return std::nullopt;
  const findings bounds = check_grid(task, checks, object, read, true);
  if (error <= adding + (adds ? bounds.sum_of_errors : 2 * bounds.largest_error))
    return std::nullopt;
  std::ostringstream message;
  message.precision(task.element_bytes == 4 ? 9 : 17);
  message << (adds                     ? "the sum"
              : kind == reduction::min ? "the minimum"
                                       : "the maximum")
          << " is " << sum << ", but should be " << expected;
  return message.str();
}

}  // namespace rafter
