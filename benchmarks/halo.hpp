#pragma once

#include <stdexcept>

#include "rafter/benchmarks/engine/runtime/views.hpp"
#include "rafter/benchmarks/exchange/exchange.hpp"
#include "rafter/layouts/aosoa.hpp"
#include "rafter/layouts/field_first.hpp"
#include "rafter/layouts/field_inner.hpp"
#include "rafter/layouts/field_last.hpp"
#include "rafter/layouts/separate.hpp"
#ifdef RAFTER_MPI
#include "rafter/benchmarks/ranks/mpi_transport.hpp"
#endif

namespace rafter {

/// Fills the ghost cells of an application's fields, by the exchange that `rafter run halo`
/// measures. docs/halo-and-spmv.md shows how.
template <class Space = Kokkos::DefaultExecutionSpace>
class halo {
  static_assert(std::is_same_v<Space, host_target::space> ||
                    std::is_same_v<Space, device_target::space>,
                "rafter::halo runs in Kokkos's default or default host execution space");

 public:
  /// For one process, which is its own neighbour. Throws std::invalid_argument.
  explicit halo(const halo_grid& grid, const Space& space = {})
      : pattern_(grid, 0, 1), exchange_(make_exchange<target<Space>>(space, pattern_, nullptr)) {}

#ifdef RAFTER_MPI
  /// All ranks of the communicator make it together.
  halo(MPI_Comm ranks, const halo_grid& grid, const Space& space = {})
      : pattern_(grid, asked(MPI_Comm_rank, ranks), asked(MPI_Comm_size, ranks)),
        exchange_(make_exchange<target<Space>>(space, pattern_,
                                               std::make_unique<mpi_transport>(ranks, true))) {}
#endif

  /// Of this rank's arrays, with their ghost cells.
  int64_t extent(int dimension) const { return pattern_.extents.at(dimension); }
  /// Where this rank's first point lies in the whole grid.
  int64_t first(int dimension) const { return pattern_.first.at(dimension); }

  /// Each argument is a Kokkos view of one field, `rafter::views` of several, or a layout. Throws
  /// std::invalid_argument if one has other extents.
  template <class... Fields>
  void exchange(const Fields&... fields) {
    start(fields...);
    finish();
  }

  /// Until `finish`, the fields may only be read, and their ghost cells are undefined.
  template <class... Fields>
  void start(const Fields&... fields) {
    halo_fields all;
    (add(all, fields), ...);
    exchange_->start(std::move(all));
  }

  void finish() { exchange_->finish(); }

 private:
#ifdef RAFTER_MPI
  static int asked(int (*query)(MPI_Comm, int*), MPI_Comm ranks) {
    int answer = 0;
    query(ranks, &answer);
    return answer;
  }
#endif

  template <class Element, class Memory>
  void check(const std::array<int64_t, 4>& extents) const {
    static_assert(!std::is_const_v<Element> && (sizeof(Element) == 4 || sizeof(Element) == 8),
                  "rafter::halo takes fields that it can write, with elements of 4 or 8 bytes");
    static_assert(Kokkos::SpaceAccessibility<Space, Memory>::accessible,
                  "the execution space of rafter::halo cannot reach this field's memory");
    for (int d = 0; d < 4; ++d) {
      if (extents[d] != (d < pattern_.dimensions ? extent(d) : -1))
        throw std::invalid_argument(
            "rafter::halo: a field needs the grid's rank, and the extents that extent() gives");
    }
  }

  template <class... Fields>
  void add(halo_fields& to, const view_list<Fields...>& list) const {
    std::apply([&](const auto&... each) { (add(to, each.view), ...); }, list.fields);
  }

  template <class View>
    requires Kokkos::is_view_v<View>
  void add(halo_fields& to, const View& view) const {
    const placed_field field = detail::as_field(view).place();
    check<typename View::value_type, typename View::memory_space>(field.extents);
    to.push_back(field.descriptor);
  }

  template <layout Layout>
  void add(halo_fields& to, const Layout& x) const {
    using T = typename Layout::value_type;
    std::array<int64_t, 4> extents{-1, -1, -1, -1};
    for (int d = 0; d < Layout::rank; ++d) extents[d] = x.extents()[d];
    check<T, typename Layout::memory_space>(extents);
    const field_map map = Layout::map(x.extents(), x.fields());
    for (int f = 0; f < x.fields(); ++f) {
      auto& field = to.emplace_back(
          with_steps({map.allocations > 1 ? x.data(f) : x.data(0) + f * map.step, sizeof(T),
                      map.run, map.stride},
                     {{extents.data(), Layout::rank}, detail::is_left<typename Layout::order>},
                     in_blocks<storage_of<Layout>>));
      std::fill(field.step.begin() + Layout::rank, field.step.end(), 0);
    }
  }

  halo_pattern pattern_;
  std::unique_ptr<halo_exchange> exchange_;
};

}  // namespace rafter
