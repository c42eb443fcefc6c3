// rafter with two more loops for each kernel and layout, written by hand on the layout's own Kokkos
// views: `hand_mdrange` is an MDRangePolicy, and `hand_range` a RangePolicy around `omp simd`. They
// are verified like any other, and take turns with the plain loop on the same arrays.
#include "rafter/benchmarks/cli/main.hpp"
#include "kernels.hpp"
#include "rafter/benchmarks/kernels/builtin.hpp"

namespace rafter::by_hand {

using space = host_target::space;
using range = Kokkos::RangePolicy<space, Kokkos::IndexType<int64_t>>;

template <layout Layout, int Rank>
using mdrange = Kokkos::MDRangePolicy<
    space,
    std::conditional_t<detail::is_left<typename Layout::order>,
                       Kokkos::Rank<Rank, Kokkos::Iterate::Left, Kokkos::Iterate::Left>,
                       Kokkos::Rank<Rank, Kokkos::Iterate::Right, Kokkos::Iterate::Right>>,
    Kokkos::IndexType<int64_t>>;

/// A group's fields as `x(coordinates..., field)`, which ignores coordinates past the rank.
template <int Fields, layout Layout>
auto views_of(const Layout& x) {
  constexpr int rank = Layout::rank;
  const auto indexed = [](auto element) {
    return BODY(auto... given)->auto& {
      const int64_t all[] = {given...};
      return [&]<size_t... D>(std::index_sequence<D...>) __attribute__((always_inline)) -> auto& {
        return element(all[sizeof...(given) - 1], all[rank - 1], all[D]...);
      }(std::make_index_sequence<rank - 1>());
    };
  };
  if constexpr (Layout::name == "separate") {
    std::array<typename Layout::view_type, Fields> views;
    for (int f = 0; f < Fields; ++f) views[f] = x.view(f);
    return indexed(
        BODY(int64_t f, int64_t last, auto... at)->auto& { return views[f](at..., last); });
  } else {
    const auto view = x.view();
    const auto extents = x.extents();
    return indexed(BODY(int64_t f, int64_t last, auto... at)->auto& {
      if constexpr (Layout::name == "field_first") {
        return view(f, at..., last);
      } else if constexpr (Layout::name == "field_inner") {
        return view(at..., f, last);
      } else if constexpr (Layout::name == "field_last") {
        return view(at..., last, f);
      } else {
        const size_t p =
            detail::point_at<typename Layout::order>(coordinates<rank>{at..., last}, extents);
        return view(p / 16, f, p % 16);
      }
    });
  }
}

/// From kernel field `first` on.
template <int Fields, layout Layout>
auto views_of(const operands& args, field_group group, int first) {
  using T = typename Layout::value_type;
  const auto extents = extents_of<Layout::rank>(args.task);
  const int stored =
      Layout::name == "separate" || group != fixed_fields ? Fields : args.task.stored_fields;
  std::array<T*, max_kernel_fields> data{};
  for (int f = 0; f < Fields; ++f) data[f] = static_cast<T*>(args.field[first + f].data);
  // After the first step, the first fields come from another layout.
  if (group == fixed_fields && Layout::name != "separate")
    data[0] = data[Fields - 1] - (Fields - 1) * Layout::map(extents, stored).step;
  return views_of<Fields>(Layout(data.data(), extents, stored));
}

/// Applies the edge rule to the dimensions whose bits are set in `Dimensions`.
template <kernel K, int Dimensions>
auto with_edges(auto x, const coordinates<3>& n) {
  return BODY(int64_t i, int64_t j, int64_t k, int f)->auto& {
    const auto inside = [&](int64_t c, int d) __attribute__((always_inline)) {
      if (keeps_edges<K> || (Dimensions >> d & 1) == 0) return c;
      const int64_t wrapped = c + (c < 0 ? n[d] : 0) - (c >= n[d] ? n[d] : 0);
      return edge_of<K> == edge_rule::periodic ? wrapped
                                               : std::min(std::max<int64_t>(c, 0), n[d] - 1);
    };
    return x(inside(i, 0), inside(j, 1), inside(k, 2), f);
  };
}

template <kernel K, layout Layout, bool Range>
void stencil_loop(const operands& args) {
  constexpr bool left = detail::is_left<typename Layout::order>;
  constexpr bool three = K::info.rank == 3;
  const auto now = views_of<evolving_count<K>, Layout>(args, evolving_fields, 0);
  const auto in = views_of<read_count<K>, Layout>(args, fixed_fields, 0);
  const auto out = views_of<K::info.outputs, Layout>(args, output_fields, read_count<K>);
  const auto n = extents_of<3>(args.task);
  const coordinates<3> extents{n[0], three ? n[1] : n[2], n[2]};
  const int64_t r = radius_of<K>;
  if constexpr (Range) {
    constexpr int across = 7 - (left ? 1 : three ? 4 : 2);
    const auto inner =
        body(K(), with_edges<K, across>(now, extents), with_edges<K, across>(in, extents), out);
    const auto ends = body(K(), with_edges<K, 7>(now, extents), with_edges<K, 7>(in, extents), out);
    const auto [nx, ny, nz] = args.task.grid();
    const auto [rx, ry, rz] = radii_of(K::info, left);
    const int64_t begin = rx, end = nx - rx, y0 = keeps_edges<K> ? ry : 0,
                  z0 = keeps_edges<K> ? rz : 0;
    const int64_t rows = ny - 2 * y0;
    Kokkos::parallel_for(range(0, rows * (nz - 2 * z0)), [=](int64_t row) {
      const int64_t y = y0 + row % rows;
      const int64_t z = z0 + row / rows;
      const auto at = [&](const auto& point, int64_t x) __attribute__((always_inline)) {
        point(left ? x : z, three ? y : left ? z : x, !three ? 0 : left ? z : x);
      };
#pragma omp simd
      for (int64_t x = begin; x < end; ++x) at(inner, x);
      for (int64_t x = 0; !keeps_edges<K> && x < 2 * begin; ++x)
        at(ends, x < begin ? x : x - begin + end);
    });
  } else if constexpr (three) {
    const int64_t rk = K::info.horizontal ? 0 : r;
    Kokkos::parallel_for(mdrange<Layout, 3>({r, r, rk}, {n[0] - r, n[1] - r, n[2] - rk}),
                         body(K(), now, in, out));
  } else {
    const auto point = body(K(), now, in, out);
    Kokkos::parallel_for(
        mdrange<Layout, 2>({r, r}, {extents[0] - r, extents[1] - r}),
        BODY(int64_t i, int64_t j) { point(i, j, 0); });
  }
  // Only verification sets this. The edges that are left are not timed, which favours these loops.
  if (args.task.tuning.contains("sweeps") && (keeps_edges<K> || !Range))
    stencil_shell<K, double, left>::launch(space(), args);
}

template <kernel K, layout Layout, bool Range>
void column_loop(const operands& args) {
  const auto n = extents_of<3>(args.task);
  using order = typename Layout::order;
  // Staggered, as rafter's own arrays are.
  const int64_t pitch = args.points + detail::stagger_bytes / 8;
  auto* const first = static_cast<double*>(args.spare->reserve(workspace::scratch, 2 * pitch * 8));
  const auto spare = views_of<2>(separate<double, 3, order, Kokkos::HostSpace, unmanaged>(
      std::array{first, first + pitch}.data(), n, 2));
  const auto in = views_of<read_count<K>, Layout>(args, fixed_fields, 0);
  const auto column = body(K(), in, spare, n[2]);
  if constexpr (Range && detail::is_left<order>) {
    Kokkos::parallel_for(range(0, n[1]),
                         [=](int64_t j) { vadv_row(in, spare, n[0] - 1, j, n[2]); });
  } else if constexpr (Range) {
    Kokkos::parallel_for(range(0, (n[0] - 1) * n[1]),
                         [=](int64_t c) { column(c / n[1], c % n[1]); });
  } else {
    Kokkos::parallel_for(mdrange<Layout, 2>({0, 0}, {n[0] - 1, n[1]}), column);
  }
}

/// Outputs are arrays of their own, if there are any.
template <kernel K, layout Layout>
void flat_loop(const operands& args) {
  using T = typename Layout::value_type;
  using runs = Kokkos::View<T***, Kokkos::LayoutRight, Kokkos::HostSpace, unmanaged>;
  const int64_t run = args.field[0].run, points = args.points, fields = args.task.stored_fields;
  auto* const first = static_cast<T*>(args.field[0].data);
  auto* const y = static_cast<T*>(args.field[read_count<K>].data);
  const auto out = BODY(int64_t p, int)->auto& { return y[p]; };
  if (storage_of<Layout> == storage_class::interleaved || args.task.interleaved()) {
    const runs x(first, 1, points, fields);
    Kokkos::parallel_for(range(0, points),
                         body(K(), BODY(int64_t p, int f)->auto& { return x(0, p, f); }, out));
  } else if (run >= points) {
    const field_pointers<K, T> x(args);
    const auto point = body(K(), BODY(int64_t p, int f)->auto& { return x[f][p]; }, out);
    Kokkos::parallel_for(range(0, ceil_div(points, 1024)), [=](int64_t piece) {
      const int64_t end = std::min(points, (piece + 1) * 1024);
#pragma omp simd
      for (int64_t p = piece * 1024; p < end; ++p) point(p);
    });
  } else {
    const runs x(first, ceil_div(points, run), fields, run);
    const auto point = body(
        K(), BODY(int64_t b, int64_t l, int f)->auto& { return x(b, f, l); },
        BODY(int64_t b, int64_t l, int)->auto& { return y[b * run + l]; });
    Kokkos::parallel_for(range(0, x.extent(0)), [=](int64_t b) {
      const int64_t lanes = std::min(run, points - b * run);
#pragma omp simd
      for (int64_t l = 0; l < lanes; ++l) point(b, l);
    });
  }
}

template <kernel K, layout Layout, bool Range>
void element_loop(const operands& args) {
  using order = typename Layout::order;
  using output = std::conditional_t<
      K::info.free_form, Layout,
      separate<typename Layout::value_type, 4, order, Kokkos::HostSpace, unmanaged>>;
  const auto point = body(K(), views_of<read_count<K>, Layout>(args, fixed_fields, 0),
                          views_of<K::info.outputs, output>(args, output_fields, read_count<K>));
  const auto n = extents_of<4>(args.task);
  if constexpr (Range) {
    constexpr bool left = detail::is_left<order>;
    Kokkos::parallel_for(range(0, 16 * n[left ? 3 : 0]), [=](int64_t row) {
      const int64_t near = row % 4, middle = row / 4 % 4, far = row / 16;
#pragma omp simd
      for (int64_t x = 0; x < n[left ? 0 : 3]; ++x)
        left ? point(x, near, middle, far) : point(far, middle, near, x);
    });
  } else {
    Kokkos::parallel_for(
        mdrange<Layout, 4>(coordinates<4>{}, n),
        BODY(int64_t v, int64_t i, int64_t j, int64_t h) { point(v, i, j, h); });
  }
}

template <kernel K, layout Layout, bool Range>
struct loop {
  static constexpr const traversal* kind = &traversals::loop;

  static void launch(const space& /*on*/, const operands& args) {
    if constexpr (K::info.column) {
      column_loop<K, Layout, Range>(args);
    } else if constexpr (K::info.rank == 0 && Range) {
      flat_loop<K, Layout>(args);
    } else if constexpr (Layout::rank == 4) {
      element_loop<K, Layout, Range>(args);
    } else {
      stencil_loop<K, Layout, Range>(args);
    }
  }
};

template <kernel K, class T = double>
void add(catalogue& to, std::string_view family, const family_description* kind) {
  detail::family_builder<host_target, K, T> builder(to, family, kind, {});
  builder.names_layouts = kind != &stencil_family || read_count<K> > 1;
  const auto add_loops = [&]<layout Layout>(std::type_identity<Layout>) {
    constexpr bool one_array = K::info.rank > 0 && !K::info.free_form && read_count<K> == 1;
    if constexpr (!one_array || Layout::name == "separate") {
      if (kind == &stencil_family && Layout::name == "field_inner") return;
      builder.template add<Layout, loop<K, Layout, false>>("hand_mdrange");
      builder.template add<Layout, loop<K, Layout, true>>("hand_range");
    }
  };
  builder.template each_layout<K::info.rank == 0 ? 4 : K::info.rank, true>(add_loops);
}

template <kernel... K>
void add_each(catalogue& to, std::string_view family, const family_description* kind) {
  (add<K>(to, family, kind), ...);
}

}  // namespace rafter::by_hand

int main(int argc, char** argv) {
  using namespace rafter;
  using namespace by_hand;
  catalogue all = builtin_catalogue();
  add<fields::sum_of<1>, float>(all, "fields", &fields_family);
  add<fields::sum_of<3>, float>(all, "fields", &fields_family);
  add<fields::sum_of<8>, float>(all, "fields", &fields_family);
  add_each<stencil::star5, stencil::star7, stencil::box27, stencil::hotspot, stencil::hotspot3d,
           stencil::advection>(all, "stencil", &stencil_family);
  add_each<apps::lbm, apps::wave, apps::hdiff, apps::vadv, apps::boris, apps::gradient>(
      all, "apps", &grid_family);
  return rafter::main(argc, argv, all);
}
