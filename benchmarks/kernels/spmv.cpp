#include "rafter/benchmarks/kernels/spmv.hpp"

#include "rafter/benchmarks/kernels/builtin.hpp"
#include "rafter/benchmarks/matrix_market/matrix_file.hpp"

#ifdef RAFTER_KOKKOS_KERNELS
#include <KokkosKernels_config.h>
#endif
#ifdef KOKKOSKERNELS_ENABLE_COMPONENT_SPARSE
#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>
#endif

namespace rafter {
namespace spmv {

#ifdef KOKKOSKERNELS_ENABLE_COMPONENT_SPARSE
/// With a handle, which keeps the library's analysis of the matrix from one call to the next.
template <class Target>
struct library_product final : product<Target> {
  using product<Target>::product;

  int64_t run() override {
    const csr_rows& a = this->csr_;
    const auto nonzeros = static_cast<index>(this->task_.matrix->nonzeros());
    const matrix wrapped("A", static_cast<index>(a.rows), static_cast<index>(this->x_.size()),
                         nonzeros,
                         typename matrix::values_type(const_cast<double*>(a.values), nonzeros),
                         typename matrix::row_map_type(a.starts, a.rows + 1),
                         typename matrix::index_type(const_cast<index*>(a.indices), nonzeros));
    KokkosSparse::spmv(this->space_, &handle_, "N", 1.0, wrapped, this->x_, 0.0, this->y_);
    return 1;
  }

 private:
  using device = Kokkos::Device<typename Target::space, typename Target::memory>;
  using matrix = KokkosSparse::CrsMatrix<double, index, device, void, index>;
  using vector = plain_array<typename Target::memory>;

  KokkosSparse::SPMVHandle<typename Target::space, matrix, vector, vector> handle_;
};
#endif

template <class Target>
void add_with_library(catalogue& to) {
  add_all<Target>(to);
#ifdef KOKKOSKERNELS_ENABLE_COMPONENT_SPARSE
  add_product<Target, library_product<Target>>(to, "kokkos_kernels");
#endif
}

}  // namespace spmv

void add_spmv(catalogue& to) {
  to.read_matrix = read_matrix;
  spmv::add_with_library<device_target>(to);
#ifdef RAFTER_HAS_DEVICE
  spmv::add_with_library<host_target>(to);
#endif
}

}  // namespace rafter
