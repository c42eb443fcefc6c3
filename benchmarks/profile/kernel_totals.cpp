#include "rafter/benchmarks/profile/kernel_totals.hpp"

namespace rafter {

void view_totals::add(const view_totals& other) {
  view_totals sum = other.used_bytes > used_bytes ? other : *this;
  for (const auto figure : {&view_totals::read_bytes, &view_totals::written_bytes,
                            &view_totals::used_bytes, &view_totals::passed_bytes})
    sum.*figure = this->*figure + other.*figure;
  *this = sum;
}

void kernel_totals::add(const kernel_totals& other) {
  using k = kernel_totals;
  for (const auto sum :
       {&k::calls, &k::seconds, &k::read_bytes, &k::written_bytes, &k::page_bytes,
        &k::calls_without_bytes, &k::calls_without_flops, &k::calls_allocated_again})
    this->*sum += other.*sum;
  work.add(other.work);
  for (const auto& [label, view] : other.views) views[label].add(view);
  for (const auto flag : {&k::varies, &k::uncertain, &k::may_overstate, &k::outside_views,
                          &k::on_device, &k::transfer})
    this->*flag = this->*flag || other.*flag;
}

}  // namespace rafter
