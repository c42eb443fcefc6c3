#include "rafter/benchmarks/engine/kernel/audit.hpp"

#include <bit>

namespace rafter {

std::optional<std::string> audit::mismatch(const kernel_info& info) const {
  using std::to_string;
  if (leaves_column) return "it takes a level below 0 or past the last";
  if (!typical) return std::nullopt;
  int radius = 0;
  for (int f = 0; f < max_kernel_fields; ++f) {
    const auto field = "field " + to_string(f);
    if (read[f] != (f < info.reads())) {
      return field + (read[f] ? " is read, but not declared so" : " is declared, but never read");
    }
    if (written[f] != (f >= info.inputs && f < info.fields())) {
      return field +
             (written[f] ? " is written, but not declared so" : " is declared, but never set");
    }
    for (int d = 0; d < 3; ++d) {
      const int distance = std::max(-low[f][d], high[f][d]);
      if (distance > 0 && f >= info.inputs && info.colours == 1)
        return field + " is updated, but read at an offset";
      if (distance > 0 && d >= info.rank) return field + " is read at an offset beyond the rank";
      radius = std::max(radius, distance);
    }
  }
  if (radius != info.radius) {
    return "the radius is " + to_string(radius) + ", but declared as " + to_string(info.radius);
  }
  if (sums != info.reduces()) return "the reduction and its declaration disagree";
  if (info.flops != 0 && flops != info.flops) {
    return "a point takes " + to_string(flops) + " flops, but declares " + to_string(info.flops);
  }
  return std::nullopt;
}

audit audit_point(auditor inspect, const void* object, const problem& task) {
  if (!task.kernel.column) return inspect(object, 1);
  const auto levels = static_cast<int>(task.shape.back());
  audit seen = inspect(object, levels);
  const int upper = levels / 2;
  if (upper > 0)
    seen.flops = (seen.flops - inspect(object, levels - upper).flops + upper / 2) / upper;
  seen.typical = levels >= 8;
  return seen;
}

std::vector<reach> audit::reaches(const kernel_info& info, bool left) const {
  std::vector<reach> result;
  result.reserve(info.reads());
  for (int f = 0; f < info.reads(); ++f) {
    int points = 0;
    for (const auto& plane : offsets[f]) {
      for (const auto row : plane) points += std::popcount(row);
    }
    result.push_back({to_memory_order(std::to_array(low[f]), info.rank, left, 0),
                      to_memory_order(std::to_array(high[f]), info.rank, left, 0), points});
  }
  return result;
}

}  // namespace rafter
