// The GPU traversals, run by teams of host threads. A GPU build runs them on its GPU instead.
#include <gtest/gtest.h>

#include "rafter/benchmarks/engine/runtime/spaces.hpp"

#ifndef RAFTER_HAS_DEVICE

#include "engine/odd_kernels.hpp"
#include "engine/tuned_variants.hpp"
#include "rafter/benchmarks/kernels/apps.hpp"
#include "rafter/benchmarks/kernels/blocked.hpp"
#include "rafter/benchmarks/kernels/fields.hpp"
#include "rafter/benchmarks/kernels/stencil.hpp"

namespace rafter::testing {
namespace {

using teams = target<host_target::space, true>;
using left = Kokkos::LayoutLeft;
using right = Kokkos::LayoutRight;

TEST(Teams, Pointwise) {
  check_pointwise<teams, fields::sum_of<3>, float>();
  check_pointwise<teams, busy_point, double>();
}

template <kernel K>
void check_overlapped() {
  check<teams, K, arrays<teams, float, 3>, team_overlapped<teams::space, K, float>>(
      &blocked_family);
}

TEST(Teams, OverlappingBlocks) {
  check_overlapped<blocked::r1w0>();
  check_overlapped<blocked::r2w2>();
}

TEST(Teams, Stencils) {
  check_stencil<teams, stencil::star5, float, left>();
  check_stencil<teams, stencil::star7, double, right>();
  check_stencil<teams, stencil::box27, double, left>();
  check_stencil<teams, stencil::advection, double, left>();
  check_stencil<teams, far_corners, double, left>();
}

TEST(Teams, Applications) {
  check_layouts<teams, apps::lbm, float, left>();
  check_layouts<teams, apps::wave, double, right>();
  check_layouts<teams, apps::hdiff, float, left>();
  check_layouts<teams, apps::hdiff, double, right>();
  check_layouts<teams, apps::vadv, double, left>();
  check_layouts<teams, apps::vadv, float, right>();
  check_pointwise<teams, apps::boris, float>();
}

TEST(Teams, PeriodicEdgesAndCoordinates) {
  check_pointwise<teams, every_function, float>();
  check_layouts<teams, torus, double, right>();
  check_layouts<teams, rain, double, left>();
}

TEST(Teams, PlainStencil) {
  using storage = aosoa<double, 2, right, teams::memory>;
  check<host_target, torus, storage,
        stencil_mdrange<teams::space, torus, double, false, storage_of<storage>>>(&grid_family);
}

TEST(Teams, TemporalBlocking) {
  check_stencil<teams, stencil::hotspot, double, right>();
  check_stencil<teams, coupled_waves, double, left>();
}

}  // namespace
}  // namespace rafter::testing

#endif
