#pragma once

#include "rafter/launch.hpp"

// Layouts in the default memory, made and read from the host.
namespace rafter::testing {

template <int Rank, class Visit>
void each_point(const coordinates<Rank>& extents, const Visit& visit) {
  for (int64_t p = 0; p < detail::product(extents); ++p) {
    coordinates<Rank> at{};
    int64_t rest = p;
    for (int d = 0; d < Rank; rest /= extents[d++]) at[d] = rest % extents[d];
    visit(at);
  }
}

/// Field f at a point is `value(point, f)`.
template <layout Layout, class Value>
Layout filled(const coordinates<Layout::rank>& extents, int fields, const Value& value) {
  Layout x("test", extents, fields);
  const auto mirror = create_mirror(x);
  each_point<Layout::rank>(extents, [&](const auto& at) {
    for (int f = 0; f < fields; ++f) mirror(at, f) = value(at, f);
  });
  rafter::deep_copy(x, mirror);
  return x;
}

template <layout Layout>
auto on_host(const Layout& x) {
  auto mirror = create_mirror(x);
  rafter::deep_copy(mirror, x);
  return mirror;
}

}  // namespace rafter::testing
