#pragma once

#include "rafter/benchmarks/core/catalogue.hpp"
#include "rafter/benchmarks/core/family.hpp"
#include "rafter/benchmarks/engine/runtime/spaces.hpp"
#include "rafter/benchmarks/engine/verify/fill.hpp"
#include "rafter/benchmarks/support/error.hpp"
#include "rafter/benchmarks/support/units.hpp"

// What the families without point functions share.
namespace rafter {

template <class Memory>
using plain_array = Kokkos::View<double*, Memory>;

template <class Memory>
plain_array<Memory> make_array(const std::string& label, int64_t elements) {
  return detail::on_huge_pages(plain_array<Memory>(detail::uninitialised(label), elements));
}

/// With the inputs of `field`, or with NaN if that is negative.
template <class Space, class Memory>
void fill_array(const Space& space, const plain_array<Memory>& array, int field) {
  const auto size = static_cast<int64_t>(array.size());
  if (size == 0) return;
  const int64_t parts = is_device<Space> ? size : space.concurrency();
  Kokkos::parallel_for(
      "rafter::fill", Kokkos::RangePolicy<Space, Kokkos::IndexType<int64_t>>(space, 0, parts),
      fill_field<double>{{array.data(), 8, size, size}, 0, size, parts, field, nullptr, nullptr});
  space.fence("rafter::fill");
}

template <class Memory>
std::span<char> bytes_of(const plain_array<Memory>& array) {
  return {reinterpret_cast<char*>(array.data()), array.size() * sizeof(double)};
}

template <class Target, class Instance>
variant& add_instance(catalogue& to, const family_description& family, std::string_view kernel,
                      std::string_view meaning) {
  to.wording_of(family.name, kernel).meaning = meaning;
  variant& v = to.variants.emplace_back(variant{std::string(family.name), &family, Target::name()});
  v.outline.kernel.name = kernel;
  v.on_host = !is_device<typename Target::space>;
  v.make = [](const problem& task, const machine& m) {
    return std::make_unique<Instance>(task, m);
  };
  return v;
}

}  // namespace rafter
