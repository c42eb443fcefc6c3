// rafter::halo against the same exchange by MPI's subarray datatypes, in turns on the same arrays.
// Prints a line for each storage: its name, the two median times, and their median ratio.
#include <algorithm>
#include <cstdio>
#include <rafter/halo.hpp>

namespace {

constexpr int side = 128, turns = 51;

/// A dimension at a time, with the ghost cells of those before, and one message for each face.
class subarray_exchange {
 public:
  subarray_exchange(const std::array<int, 3>& ranks, int fields, int width, bool records) {
    const std::array periodic{1, 1, 1};
    MPI_Cart_create(MPI_COMM_WORLD, 3, ranks.data(), periodic.data(), 0, &grid_);
    const int at = records ? 1 : 0;
    std::array<int, 4> sizes{}, counts{}, starts{};
    for (int d = 0; d < 4; ++d) {
      const bool of_fields = d == (records ? 0 : 3);
      sizes[d] = of_fields ? fields : side + 2 * width;
      counts[d] = of_fields ? fields : side;
      starts[d] = of_fields ? 0 : width;
    }
    for (int d = 0; d < 3; ++d) {
      counts[at + d] = width;
      // Sent down and up, and received from above and from below.
      const std::array layers{width, side, side + width, 0};
      for (int i = 0; i < 4; ++i) {
        starts[at + d] = layers[i];
        MPI_Type_create_subarray(4, sizes.data(), counts.data(), starts.data(), MPI_ORDER_FORTRAN,
                                 MPI_DOUBLE, &types_[d][i]);
        MPI_Type_commit(&types_[d][i]);
      }
      counts[at + d] = sizes[at + d];
      starts[at + d] = 0;
    }
  }

  void operator()(double* data) const {
    for (int d = 0; d < 3; ++d) {
      int below = 0, above = 0;
      MPI_Cart_shift(grid_, d, 1, &below, &above);
      std::vector<MPI_Request> requests(4);
      MPI_Irecv(data, 1, types_[d][2], above, 0, grid_, requests.data());
      MPI_Irecv(data, 1, types_[d][3], below, 1, grid_, &requests[1]);
      MPI_Isend(data, 1, types_[d][0], below, 0, grid_, &requests[2]);
      MPI_Isend(data, 1, types_[d][1], above, 1, grid_, &requests[3]);
      MPI_Waitall(4, requests.data(), MPI_STATUSES_IGNORE);
    }
  }

 private:
  MPI_Comm grid_ = MPI_COMM_NULL;
  MPI_Datatype types_[3][4] = {};
};

template <class Exchange>
double slowest_seconds(const Exchange& exchange) {
  exchange();
  MPI_Barrier(MPI_COMM_WORLD);
  double seconds = -MPI_Wtime();
  for (int i = 0; i < 4; ++i) exchange();
  seconds = (seconds + MPI_Wtime()) / 4;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

double middle(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

template <class Layout>
void compare(const char* storage, int fields, int width) {
  int rank = 0, count = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  const auto ranks = rafter::divide_grid({count, count, count}, count);
  rafter::halo halo(MPI_COMM_WORLD,
                    {.points = {1L * side * ranks[0], 1L * side * ranks[1], 1L * side * ranks[2]},
                     .width = width,
                     .ranks = ranks});
  const subarray_exchange by_types(ranks, fields, width, Layout::name == "field_first");
  const rafter::coordinates<3> extents{halo.extent(0), halo.extent(1), halo.extent(2)};
  const Layout ours("ours", extents, fields), theirs("theirs", extents, fields);
  const int64_t size = Layout::map(extents, fields).span;
  for (int64_t i = 0; i < size; ++i)
    ours.data(0)[i] = theirs.data(0)[i] = static_cast<double>(rank * size + i);
  halo.exchange(ours);
  by_types(theirs.data(0));
  if (!std::equal(ours.data(0), ours.data(0) + size, theirs.data(0))) {
    std::fputs("halo_peer: the two exchanges disagree\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }

  std::vector<double> own(turns), other(turns), ratios(turns);
  for (int turn = 0; turn < turns; ++turn) {
    own[turn] = slowest_seconds([&] { halo.exchange(ours); });
    other[turn] = slowest_seconds([&] { by_types(ours.data(0)); });
    ratios[turn] = other[turn] / own[turn];
  }
  if (rank == 0)
    std::printf("%s, %2d fields, halo %d: %7.0f us, by datatypes %7.0f us, ratio %.2f\n", storage,
                fields, width, 1e6 * middle(own), 1e6 * middle(other), middle(ratios));
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  for (const auto& [fields, width] : {std::pair{1, 1}, {5, 1}, {19, 1}, {5, 2}, {5, 4}}) {
    compare<rafter::field_last<double, 3>>("SoA", fields, width);
    if (fields > 1) compare<rafter::field_first<double, 3>>("AoS", fields, width);
  }
  Kokkos::finalize();
  MPI_Finalize();
}
