#pragma once

#include "rafter/benchmarks/core/result.hpp"
#include "rafter/model/halo_pattern.hpp"

// What planning, the tables and the model all need to know of the family `halo`.
namespace rafter {

/// A case's shape is the whole grid if `strong`, and otherwise each rank's part. `ranks` is all 0
/// if it cannot be divided.
inline halo_grid scaled_grid(const std::vector<int64_t>& shape, int ranks, bool strong, int width) {
  // A face across the rows takes a cache line for each element.
  constexpr double row_cut_cost = 4;
  const point3 points{shape.at(0), shape.at(1), shape.at(2)};
  halo_grid grid{.points = shape,
                 .width = width,
                 .ranks = strong ? divide_grid(points, ranks, {}, row_cut_cost)
                                 : divide_grid({ranks, ranks, ranks}, ranks)};
  for (int d = 0; d < 3 && !strong; ++d) grid.points[d] *= grid.ranks[d];
  return grid;
}

/// For each dimension: packing, sending and unpacking.
inline constexpr std::array<std::array<const char*, 3>, 3> face_metrics{
    {{metric::pack_x_seconds, metric::send_x_seconds, metric::unpack_x_seconds},
     {metric::pack_y_seconds, metric::send_y_seconds, metric::unpack_y_seconds},
     {metric::pack_z_seconds, metric::send_z_seconds, metric::unpack_z_seconds}}};

inline bool has_faces(const case_result& c) {
  return c.shape.size() == 3 && std::ranges::all_of(face_metrics, [&](const auto& names) {
           return c.has(names[0]) && c.has(names[1]) && c.has(names[2]);
         });
}

inline bool scales_strongly(const std::vector<axis>& axes) {
  return text_on(axes, "scaling") == "strong";
}

/// An axis of whole numbers, or `otherwise` if the case lacks it.
inline int number_on(const std::vector<axis>& axes, std::string_view name, int otherwise) {
  const auto found = std::ranges::find(axes, name, &axis::name);
  const auto* number = found == axes.end() ? nullptr : std::get_if<int64_t>(&found->value);
  return number != nullptr ? static_cast<int>(std::clamp<int64_t>(*number, 1, 1 << 24)) : otherwise;
}

/// Those that take part in a case.
inline int ranks_in(const case_result& c, const platform& on) {
  return number_on(c.axes, "on_ranks", std::max(1, static_cast<int>(on.ranks.size())));
}

inline halo_grid grid_of(const case_result& c, const platform& on) {
  return scaled_grid(c.shape, ranks_in(c, on), scales_strongly(c.axes),
                     number_on(c.axes, "halo", 1));
}

}  // namespace rafter
