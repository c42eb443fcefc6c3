#pragma once

#include <Kokkos_Core.hpp>

#include <limits>

#include "rafter/benchmarks/engine/grid/fields.hpp"
#include "rafter/benchmarks/engine/runtime/spaces.hpp"
#include "rafter/benchmarks/engine/verify/inputs.hpp"

namespace rafter {

/// Writes points [first, first + points) of one field. Item i writes the i-th of `parts` stretches.
template <class T>
struct fill_field {
  field_descriptor place;
  int64_t first, points, parts;
  int field;  ///< Negative for NaN.
  // In place of the hash: a function that only the host can call, or its values for these points.
  const input_source* source;
  const T* staged;

  static constexpr T poison = std::is_integral_v<T> ? std::numeric_limits<T>::lowest()
                                                    : std::numeric_limits<T>::quiet_NaN();

  KOKKOS_FUNCTION void operator()(int64_t part) const {
    const int64_t begin = first + (parts == points ? part : share_begin(points, part, parts));
    const int64_t end = first + (parts == points ? part + 1 : share_begin(points, part + 1, parts));
    T* const data = static_cast<T*>(place.data);
    if (place.run == 1) return write(data + begin * place.stride, place.stride, begin, end);
    for (int64_t p = begin; p < end;) {
      const int64_t stop = std::min(end, p + place.run - p % place.run);
      write(data + place.offset(p), 1, p, stop);
      p = stop;
    }
  }

  RAFTER_INLINE void write(T* to, int64_t stride, int64_t begin, int64_t end) const {
    if (source == nullptr) {
      for (int64_t p = begin; p < end; ++p)
        to[(p - begin) * stride] = field < 0 ? poison : static_cast<T>(input_value(p, field));
      return;
    }
    for (int64_t p = begin; p < end; ++p) {
      if (staged != nullptr) {
        to[(p - begin) * stride] = staged[p - first];
      } else {
        KOKKOS_IF_ON_HOST(
            (to[(p - begin) * stride] = static_cast<T>(source->of_element(p, field));))
      }
    }
  }
};

/// Writes a field's inputs, or NaN if `field` is negative. CPU threads take the stretches that they
/// take in the traversals, which places the pages.
template <class T, class Space>
void fill(const Space& space, const field_descriptor& place, int64_t points, int field,
          const input_source& inputs) {
  using policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>;
  const input_source* source = field < 0 || inputs.is_the_hash(field) ? nullptr : &inputs;
  if (source == nullptr || !is_device<Space>) {
    const int64_t parts = is_device<Space> ? points : space.concurrency();
    Kokkos::parallel_for("rafter::fill", policy(space, 0, parts),
                         fill_field<T>{place, 0, points, parts, field, source, nullptr});
    return;
  }
  const Kokkos::View<T*, Kokkos::SharedHostPinnedSpace> staged(
      detail::uninitialised("rafter::fill"), std::min(points, int64_t{1} << 22));
  for (int64_t first = 0; first < points; first += staged.size()) {
    const int64_t count = std::min<int64_t>(staged.size(), points - first);
    Kokkos::parallel_for(
        "rafter::fill", Kokkos::RangePolicy(host_target::space(), 0, count),
        [&](int64_t i) { staged(i) = static_cast<T>(inputs.of_element(first + i, field)); });
    Kokkos::fence("rafter::fill");
    Kokkos::parallel_for("rafter::fill", policy(space, 0, count),
                         fill_field<T>{place, first, count, count, field, source, staged.data()});
    space.fence("rafter::fill");
  }
}

}  // namespace rafter
