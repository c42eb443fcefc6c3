#pragma once

#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas1_scal.hpp>
#include <KokkosBlas1_update.hpp>

#include "rafter/benchmarks/core/catalogue.hpp"
#include "rafter/benchmarks/engine/runtime/variants.hpp"

namespace rafter::stream {

/// A stream kernel as one call of Kokkos Kernels: a dot product, or its inputs times `Factors`.
template <class Target, class T, int... Factors>
struct blas_call {
  static constexpr const traversal* kind = &traversals::loop;

  static void launch(const typename Target::space& space, const operands& args) {
    using vector = Kokkos::View<T*, Kokkos::LayoutLeft, typename Target::memory>;
    const auto field = [&](int f) {
      return vector(static_cast<T*>(args.field[f].data), args.points);
    };
    constexpr std::array<T, sizeof...(Factors)> factor{Factors...};
    if constexpr (factor.empty()) {
      // The form that returns its result sums f32 in f32, which is wrong for long vectors.
      KokkosBlas::dot(space,
                      Kokkos::View<double, Kokkos::LayoutLeft, typename Target::memory>(args.sum),
                      field(0), field(1));
    } else if constexpr (factor.size() == 1) {
      KokkosBlas::scal(space, field(1), factor[0], field(0));
    } else {
      // A factor of 0 skips reading the output. Verification shows that, as the output starts as
      // NaN.
      KokkosBlas::update(space, factor[0], field(0), factor[1], field(1), T{0}, field(2));
    }
  }
};

/// The vendors' libraries to which this Kokkos Kernels hands the calls that they have.
inline std::string vendor_blas() {
  std::string names;
#ifdef KOKKOSKERNELS_ENABLE_TPL_CUBLAS
  names += " cuBLAS";
#endif
#ifdef KOKKOSKERNELS_ENABLE_TPL_ROCBLAS
  names += " rocBLAS";
#endif
#ifdef KOKKOSKERNELS_ENABLE_TPL_MKL
  names += " MKL";
#endif
#ifdef KOKKOSKERNELS_ENABLE_TPL_BLAS
  names += " BLAS";
#endif
  return names.empty() ? "none" : names.substr(1);
}

template <class Target, class T, kernel K, int... Factors>
void add_blas(catalogue& to) {
  add_variant<Target, K, arrays<Target, T>, blas_call<Target, T, Factors...>>(
      to.variants, {"stream", &stream_family, "kokkos_kernels", ""});
  to.build.libraries["kokkos_kernels"] = std::to_string(KOKKOSKERNELS_VERSION_MAJOR) + "." +
                                         std::to_string(KOKKOSKERNELS_VERSION_MINOR) + "." +
                                         std::to_string(KOKKOSKERNELS_VERSION_PATCH);
  to.build.libraries["vendor_blas"] = vendor_blas();
}

}  // namespace rafter::stream
