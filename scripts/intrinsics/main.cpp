// rafter's stencils beside versions in AVX-512 intrinsics, as `--impl intrinsics`. They are
// verified like any other, and take turns with the tuned loop on the same arrays. They show what is
// left to gain by writing one stencil for one chip.
#ifdef __AVX512F__
#include <immintrin.h>
#endif

#include "rafter/benchmarks/kernels/apps/wave.hpp"
#include "rafter/benchmarks/kernels/stencil.hpp"
#include "rafter/rafter.hpp"

namespace rafter::intrinsics {

#ifdef __AVX512F__

using line = __m512d;

RAFTER_HOST_INLINE line load(const double* at) { return _mm512_load_pd(at); }

/// The neighbours at D along the row, from aligned lines.
template <int D>
RAFTER_HOST_INLINE line beside(const double* at) {
  const auto bits = [&](int lines) { return _mm512_castpd_si512(load(at + 8L * lines)); };
  return _mm512_castsi512_pd(D < 0 ? _mm512_maskz_alignr_epi64(255, bits(0), bits(-1), D & 7)
                                   : _mm512_maskz_alignr_epi64(255, bits(1), bits(0), D & 7));
}

/// One line of a grid's fields.
struct place {
  const double *in, *speed;
  double* out;
  int64_t row, plane;
};

RAFTER_HOST_INLINE line compute(stencil::star7 /*kernel*/, const place& p) {
  const double* u = p.in;
  return (0.28 * load(u) + 0.07 * beside<-1>(u) + 0.09 * beside<1>(u) + 0.11 * load(u - p.row)) +
         (0.13 * load(u + p.row) + 0.15 * load(u - p.plane) + 0.17 * load(u + p.plane));
}

RAFTER_HOST_INLINE line compute(stencil::box27 /*kernel*/, const place& p) {
  line west{}, centre{}, east{};
  RAFTER_UNROLL
  for (int n = 0; n < 9; ++n) {
    const double* u = p.in + (n % 3 - 1) * p.row + (n / 3 - 1) * p.plane;
    west += (3 * n + 1) / 378.0 * beside<-1>(u);
    centre += (3 * n + 2) / 378.0 * load(u);
    east += (3 * n + 3) / 378.0 * beside<1>(u);
  }
  return west + centre + east;
}

template <int R>
RAFTER_HOST_INLINE line ring(const place& p) {
  const double* u = p.in;
  return (beside<-R>(u) + beside<R>(u)) + (load(u - R * p.row) + load(u + R * p.row)) +
         (load(u - R * p.plane) + load(u + R * p.plane));
}

RAFTER_HOST_INLINE line compute(apps::wave /*kernel*/, const place& p) {
  const line laplacian = -205.0 / 24 * load(p.in) + 8.0 / 5 * ring<1>(p) - 1.0 / 5 * ring<2>(p) +
                         8.0 / 315 * ring<3>(p) - 1.0 / 560 * ring<4>(p);
  return 2 * load(p.in) - load(p.out) + load(p.speed) * laplacian;
}

/// Marches tiles of `Tile` whole rows, two planes at a time, and prefetches `Ahead` points.
template <kernel K, int Tile, int Ahead>
struct loop {
  static constexpr const traversal* kind = &traversals::loop;
  static constexpr int r = K::info.radius;
  static constexpr bool updates = K::info.updated > 0;

  static place moved(place p, int64_t points) {
    return {p.in + points, p.speed + points, p.out + points, p.row, p.plane};
  }

  template <int Planes>
  RAFTER_HOT_LOOP static void one_row(place start, int64_t ahead) {
    for (int64_t x = 0; x < start.row; x += 8) {
      cpu::hide(x);
      line result[Planes];
      RAFTER_UNROLL
      for (int z = 0; z < Planes; ++z) {
        place p = moved(start, x + z * start.plane);
        cpu::prefetch(p.in, r * p.plane + ahead);
        if (updates) cpu::prefetch(p.speed, ahead);
        if (updates) cpu::prefetch(p.out, ahead);
        result[z] = compute(K(), p);
      }
      const auto edge = static_cast<__mmask8>((x == 0 ? (1 << r) - 1 : 0) |
                                              (x + 8 == start.row ? 255 << (8 - r) : 0));
      RAFTER_UNROLL
      for (int z = 0; z < Planes; ++z) {
        place p = moved(start, x + z * start.plane);
        const line value = _mm512_mask_load_pd(result[z], edge, updates ? p.out : p.in);
        updates ? _mm512_store_pd(p.out, value) : _mm512_stream_pd(p.out, value);
      }
    }
  }

  static void keep_row(place p) {
    for (int64_t x = 0; !updates && x < p.row; x += 8) _mm512_stream_pd(p.out + x, load(p.in + x));
  }

  template <int Planes>
  static void rows(place p, int64_t y0, int64_t y1) {
    for (int64_t y = y0; y < y1; ++y) {
      // Past the tile's end lie the rows of its next planes.
      const int64_t jump = (y1 - y) * p.row > Ahead ? 0 : Planes * p.plane - (y1 - y0) * p.row;
      one_row<Planes>(moved(p, y * p.row), Ahead + jump);
    }
  }

  static void launch(const host_target::space& space, const operands& args) {
    const auto extents = args.task.grid();
    const int64_t nx = extents[0], ny = extents[1], nz = extents[2];
    if (nx % 8 != 0 || args.task.pad != 0 || !args.task.contiguous() || std::min(ny, nz) <= 2L * r)
      throw std::invalid_argument("the intrinsics need unpadded rows of whole cache lines");
    const auto field = [&](int f) { return static_cast<double*>(args.field[f].data); };
    const place grid{field(0), field(1), field(field_count<K> - 1), nx, nx * ny};
    on_each_part<false>(space, args, [&](int part, int parts) {
      const int64_t z0 = share_begin(nz, part, parts), z1 = share_begin(nz, part + 1, parts);
      const int64_t end = std::min(z1, nz - r);
      for (int64_t y = r; y < ny - r; y += Tile) {
        for (int64_t z = std::max<int64_t>(z0, r); z < end; z += 2)
          (z + 1 < end ? rows<2> : rows<1>)(moved(grid, z * grid.plane), y,
                                            std::min(y + Tile, ny - r));
      }
      for (int64_t row = z0 * ny; row < z1 * ny; ++row) {
        const int64_t y = row % ny, z = row / ny;
        if (y < r || y >= ny - r || z < r || z >= nz - r) keep_row(moved(grid, row * nx));
      }
      _mm_sfence();
    });
  }
};

template <kernel K, int Tile, int Ahead>
void add(catalogue& to) {
  using storage = arrays<host_target, double, 3>;
  const detail::family_builder<host_target, K, double> builder(to, "stencil", &stencil_family, {});
  builder.template add<storage, tuned_traversal<host_target, K, storage>>("blocked");
  builder.template add<storage, loop<K, Tile, Ahead>>("intrinsics");
}

void add_all(catalogue& to) {
  add<stencil::star7, 64, 512>(to);
  add<stencil::box27, 64, 512>(to);
  add<apps::wave, 32, 256>(to);
}

#else

void add_all(catalogue& to) { to.absent["stencil"] = "the intrinsics need AVX-512"; }

#endif

}  // namespace rafter::intrinsics

int main(int argc, char** argv) {
  auto all = rafter::make_catalogue();
  rafter::intrinsics::add_all(all);
  return rafter::main(argc, argv, all);
}
