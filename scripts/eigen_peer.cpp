// rafter with Eigen's SpMV as `--impl eigen`. It is verified like any other, and takes turns with
// them.
#include <Eigen/SparseCore>

#include "rafter/benchmarks/cli/main.hpp"
#include "rafter/benchmarks/kernels/builtin.hpp"
#include "rafter/benchmarks/kernels/spmv.hpp"

namespace rafter::spmv {

struct eigen_product final : product<host_target> {
  using product::product;

  int64_t run() override {
    const auto columns = static_cast<int64_t>(x_.size());
    Eigen::setNbThreads(space_.concurrency());
    const Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>> a(
        csr_.rows, columns, task_.matrix->nonzeros(), csr_.starts, csr_.indices, csr_.values);
    Eigen::Map<Eigen::VectorXd>(y_.data(), csr_.rows).noalias() =
        a * Eigen::Map<const Eigen::VectorXd>(x_.data(), columns);
    return 1;
  }
};

}  // namespace rafter::spmv

int main(int argc, char** argv) {
  using namespace rafter;
  catalogue all = builtin_catalogue();
  spmv::add_product<host_target, spmv::eigen_product>(all, "eigen");
  return rafter::main(argc, argv, all);
}
