#include "rafter/benchmarks/engine/runtime/launch_plan.hpp"

#include "rafter/benchmarks/support/error.hpp"

namespace rafter {
namespace {

/// A field's memory, in bytes: runs that start `stride` apart, from `begin` to `end`.
struct field_bytes {
  int64_t begin, end, run, stride;

  bool operator==(const field_bytes&) const = default;

  bool overlaps(const field_bytes& other) const {
    if (end <= other.begin || other.end <= begin) return false;
    if (stride != other.stride) return true;
    // One may lie in the gaps of the other.
    const int64_t apart = std::abs(begin - other.begin) % stride;
    return apart < run || apart > stride - run;
  }
};

field_bytes bytes_of(const field_descriptor& field, int64_t points) {
  const auto [data, element, run, stride] = field.joined(points);
  const auto begin = static_cast<int64_t>(reinterpret_cast<std::uintptr_t>(data));
  return {begin, begin + (field.offset(points - 1) + 1) * element, run * element, stride * element};
}

}  // namespace

void refuse_overlap(const operands& args) {
  const kernel_info& info = args.task.kernel;
  std::array<field_bytes, max_kernel_fields> fields{};
  for (int f = 0; f < info.fields(); ++f) {
    fields[f] = bytes_of(args.field[f], args.points);
    for (int other = 0; other < f && f >= info.inputs; ++other) {
      const bool in_place = info.rank == 0 && other < info.inputs && fields[f] == fields[other];
      if (!in_place && fields[f].overlaps(fields[other])) {
        throw input_error("field " + std::to_string(f) +
                          " is written, and must not be the same data as field " +
                          std::to_string(other) + " or overlap it");
      }
    }
  }
}

}  // namespace rafter
