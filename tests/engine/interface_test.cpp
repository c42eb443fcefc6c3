#include <gtest/gtest.h>

#include "engine/odd_kernels.hpp"
#include "engine/tuned_variants.hpp"

namespace rafter::testing {
namespace {

TEST(Interface, PointwiseUpdateOutputAndSum) {
  check_pointwise<device_target, busy_point, float>();
  using storage = field_first<double, 4, Kokkos::LayoutLeft, device_target::memory, unmanaged>;
  check<device_target, busy_point, storage,
        pointwise_loop<device_target::space, busy_point, storage, indexing::mdrange>>(
      &fields_family);
}

TEST(Interface, WideClampedStencil) {
  check_stencil<device_target, far_corners, float, Kokkos::LayoutLeft>();
}

template <kernel K, template <class, int, class, class, class...> class Layout, class Order>
void check_plain() {
  using storage =
      Layout<double, K::info.rank == 0 ? 4 : K::info.rank, Order, device_target::memory>;
  check<device_target, K, storage, plain_traversal<device_target::space, K, storage>>(&grid_family);
}

TEST(Interface, PlainLoops) {
  check_plain<busy_point, field_inner, Kokkos::LayoutRight>();
  check_plain<one_component, separate, Kokkos::LayoutLeft>();
  check_plain<every_function, field_first, Kokkos::LayoutLeft>();
  check_plain<far_corners, separate, Kokkos::LayoutRight>();
  check_plain<kept_volume, field_last, Kokkos::LayoutRight>();
  check_plain<torus, aosoa, Kokkos::LayoutRight>();
  check_plain<torus, field_inner, Kokkos::LayoutLeft>();
  check_plain<rain, field_first, Kokkos::LayoutRight>();
  check_plain<rain, aosoa, Kokkos::LayoutLeft>();
}

TEST(Interface, FunctionsComparisonsAndCoordinates) {
  check_pointwise<device_target, every_function, float>();
  check_pointwise<device_target, every_function, double>();
}

TEST(Interface, PeriodicSteps) { check_layouts<device_target, torus, float, Kokkos::LayoutLeft>(); }

TEST(Interface, Columns) {
  check_layouts<device_target, rain, float, Kokkos::LayoutLeft>();
  check_layouts<device_target, rain, double, Kokkos::LayoutRight>();
}

TEST(Interface, TwoEvolvingFields) {
  check_stencil<device_target, coupled_waves, float, Kokkos::LayoutLeft>();
}

TEST(Interface, FourEvolvingFieldsFitAGpusSharedMemory) {
  using storage = arrays<device_target, double, 2>;
  using temporal = temporal_stencil<device_target, four_species, storage>;
  check<device_target, four_species, storage, temporal>(&stencil_family);

  const problem task{
      .kernel = four_species::info, .shape = {999, 999}, .traversal = &traversals::temporal};
  std::map<std::string, int64_t> most;
  for (const auto& p : parameters(task, {.gpu = true, .max_team = 1024})) most[p.name] = p.most;
  // Two copies of 4 fields at 4 steps in f64 make 32 KiB for 128 threads.
  EXPECT_EQ(most["depth"], 4);
  EXPECT_EQ(most["team"], 128);
}

TEST(Interface, SeveralStepsWithKeptEdges) {
  check_stencil<device_target, kept_smoother, double, Kokkos::LayoutLeft>();
  check_stencil<device_target, kept_volume, float, Kokkos::LayoutLeft>();
  check_stencil<device_target, kept_volume, double, Kokkos::LayoutRight>();
}

}  // namespace
}  // namespace rafter::testing
