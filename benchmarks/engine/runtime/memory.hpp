#pragma once

#include <Kokkos_Core.hpp>

#include "rafter/benchmarks/engine/grid/operands.hpp"

namespace rafter {

/// The `number`-th array of a case, which `owner` then holds. It starts at a multiple of 256 bytes.
template <class Memory>
char* allocate_array(Kokkos::View<char*, Memory>& owner, const std::string& label, int64_t bytes,
                     int64_t number) {
  constexpr int64_t page = 4096;
  owner = {};
  owner = detail::on_huge_pages(
      Kokkos::View<char*, Memory>(detail::uninitialised(label), bytes + 2 * page));
  return owner.data() + -reinterpret_cast<std::uintptr_t>(owner.data()) % page +
         number * detail::stagger_bytes % page;
}

template <class Memory>
class workspace_in final : public workspace {
 public:
  void* reserve(use which, int64_t bytes) override {
    if (bytes > sizes_[which]) {
      sizes_[which] = 0;
      data_[which] = allocate_array(owners_[which], "rafter::workspace", bytes, 7 + which);
      sizes_[which] = bytes;
    }
    return data_[which];
  }

  double* sum() override { return sum_.data(); }

 private:
  std::array<Kokkos::View<char*, Memory>, 2> owners_;
  std::array<char*, 2> data_{};
  std::array<int64_t, 2> sizes_{};
  Kokkos::View<double[8], Kokkos::SharedHostPinnedSpace> sum_{"rafter::sum"};
};

}  // namespace rafter
