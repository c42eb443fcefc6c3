#pragma once

#include <bit>

#include "rafter/benchmarks/engine/kernel/pack.hpp"

// Moves lanes between vectors, in registers.
namespace rafter::cpu {

namespace detail {

/// Lane l is lane `From[l]` of a followed by b.
template <int... From, class T, int W>
RAFTER_INLINE pack<T, W> picked(const pack<T, W>& a, const pack<T, W>& b) {
  pack<T, W> result;
#if __has_builtin(__builtin_shufflevector) && !defined(__NVCC__) && !defined(RAFTER_DEVICE_PASS)
  result.part[0] = __builtin_shufflevector(a.part[0], b.part[0], From...);
#else
  result.part[0] = typename pack<T, W>::vector{(From < W ? a : b).lane(From % W)...};
#endif
  return result;
}

/// Which element a shuffle, or else its inverse, puts in place `j` of `all`.
template <bool Shuffle>
constexpr int taken_from(int j, int all) {
  return Shuffle ? j / 2 + j % 2 * (all / 2) : 2 * j % all + 2 * j / all;
}

template <bool Shuffle, int J, int F, class T, int W, int... L>
RAFTER_HOST_INLINE pack<T, W> shuffled(const pack<T, W>* v,
                                       std::integer_sequence<int, L...> /*lanes*/) {
  constexpr int from[] = {taken_from<Shuffle>(J * W + L, F * W)...};
  constexpr int a = from[0] / W, b = from[W - 1] / W;
  return picked<(from[L] % W + (from[L] / W == a ? 0 : W))...>(v[a], v[b]);
}

template <bool Shuffle, int Rounds, class T, int W, int... J>
RAFTER_HOST_INLINE void shuffle(pack<T, W>* v, std::integer_sequence<int, J...> vectors) {
  if constexpr (Rounds > 0) {
    const pack<T, W> before[] = {v[J]...};
    ((v[J] = shuffled<Shuffle, J, sizeof...(J)>(before, std::make_integer_sequence<int, W>())),
     ...);
    shuffle<Shuffle, Rounds - 1>(v, vectors);
  }
}

/// To transpose W records of F fields moves element i to i W, modulo F W - 1. A perfect shuffle
/// moves it to 2 i, and makes each vector from two others. So log2(W) of them transpose any F. For
/// a power of two of fields, the other way round is shorter.
template <bool ToFields, int F, class T, int W>
RAFTER_HOST_INLINE void transpose(pack<T, W> (&v)[F]) {
  constexpr bool few = std::has_single_bit(unsigned{F}) && F < W;
  shuffle<ToFields != few, std::countr_zero(unsigned{few ? F : W})>(
      v, std::make_integer_sequence<int, F>());
}

}  // namespace detail

/// The vector that starts `Lanes` into a, and goes on in b.
template <int Lanes, class T, int W, int... L>
RAFTER_INLINE pack<T, W> shifted(const pack<T, W>& a, const pack<T, W>& b,
                                 std::integer_sequence<int, L...> /*lanes*/) {
#if defined(__AVX512F__) && !defined(__clang__) && !defined(RAFTER_DEVICE_PASS) && \
    !defined(RAFTER_NO_INTRINSICS)
  // GCC would take a general permutation, which needs a register for its indices and a copy.
  if constexpr (sizeof(a) == 64) {
    pack<T, W> result;
    asm("valignd %3, %1, %2, %0"
        : "=v"(result.part[0])
        : "vm"(a.part[0]), "v"(b.part[0]), "n"(Lanes * sizeof(T) / 4));
    return result;
  }
#endif
  return detail::picked<(Lanes + L)...>(a, b);
}

/// N records of F fields, into a pack for each field.
template <int F, class T, int N>
RAFTER_HOST_INLINE void read_records(const T* records, pack<T, N>* fields) {
  constexpr int width = pack<T, N>::width;
  RAFTER_UNROLL
  for (int l = 0; l < N; l += width) {
    pack<T, width> v[F];
    RAFTER_UNROLL
    for (int f = 0; f < F; ++f) v[f] = pack<T, width>::load(records + l * F + f * width);
    detail::transpose<true>(v);
    RAFTER_UNROLL
    for (int f = 0; f < F; ++f) fields[f].insert(l, v[f]);
  }
}

/// The inverse. `records` gets F packs, as they lie in memory.
template <int F, class T, int N>
RAFTER_HOST_INLINE void make_records(const pack<T, N>* fields, pack<T, N>* records) {
  constexpr int width = pack<T, N>::width;
  RAFTER_UNROLL
  for (int l = 0; l < N; l += width) {
    pack<T, width> v[F];
    RAFTER_UNROLL
    for (int f = 0; f < F; ++f) v[f].part[0] = fields[f].part[l / width];
    detail::transpose<false>(v);
    RAFTER_UNROLL
    for (int f = 0; f < F; ++f)
      records[(l * F + f * width) / N].insert((l * F + f * width) % N, v[f]);
  }
}

}  // namespace rafter::cpu
