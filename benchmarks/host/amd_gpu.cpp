#include "rafter/benchmarks/host/chips.hpp"

#include "rafter/benchmarks/support/units.hpp"

namespace rafter {

void correct_amd_gpu(machine& m, std::string_view architecture) {
  // For GDDR the clock does not give the data rate.
  if (!architecture.starts_with("gfx9")) m.peak_bytes_per_second.reset();
  const bool mi350 = architecture.starts_with("gfx95");
  if (!mi350 && !architecture.starts_with("gfx94")) return;

  // Their L2 reads whole lines from memory, where that of an MI200 reads halves.
  m.line_bytes = 128;
  // The clock that these report is a quarter of HBM3's data rate.
  if (m.peak_bytes_per_second) *m.peak_bytes_per_second *= 2;
  // Each compute die has an L2 of its own, and a partition of the GPU has whole dies.
  const auto dies = static_cast<int>(ceil_div(m.units, mi350 ? 32 : 38));
  m.caches = {{2, 4 * MiB * dies, dies}, {3, 256 * MiB}};
}

}  // namespace rafter
