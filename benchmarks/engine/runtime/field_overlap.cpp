#include "rafter/benchmarks/engine/runtime/launch_plan.hpp"

namespace rafter::detail {
namespace {

/// A field's bytes are its first plus any sum of multiples of some strides, up to `most` of each.
struct term {
  int64_t stride, most;
};

std::array<term, 5> terms_of(const field_descriptor& field, const problem& task, int64_t points) {
  std::array<term, 5> terms{term{1, field.element_bytes - 1}};
  if (field.run > 0) {
    const auto runs = field.joined(points);
    terms[1] = {field.element_bytes, runs.run - 1};
    terms[2] = {runs.stride * field.element_bytes, (points - 1) / runs.run};
    return terms;
  }
  for (size_t d = 0; d < task.shape.size(); ++d)
    terms[d + 1] = {field.step[d] * field.element_bytes, task.shape[d] - 1};
  return terms;
}

int64_t span_of(std::span<const term> terms) {
  int64_t span = 0;
  for (const auto& t : terms) span += t.stride * t.most;
  return span;
}

/// Whether `sum` can be made of the terms, whose strides descend. Views of one array leave two
/// choices at each; for stranger ones it gives up, and says yes.
bool can_make(int64_t sum, std::span<const term> terms, int& tries) {
  if (terms.empty() || --tries < 0) return sum == 0 || tries < 0;
  const auto [stride, most] = terms.front();
  const int64_t rest = span_of(terms.subspan(1));
  for (int64_t n = std::min(most, sum / stride); n >= 0 && sum - n * stride <= rest; --n) {
    if (can_make(sum - n * stride, terms.subspan(1), tries)) return true;
  }
  return false;
}

/// a + i = b + j has a solution if i + (span of b - j) can make b - a + span of b.
bool overlaps(int64_t apart, const std::array<term, 5>& a, const std::array<term, 5>& b) {
  if (apart > span_of(a) || -apart > span_of(b)) return false;
  std::array<term, 10> all{};
  auto end = all.begin();
  for (int i = 0; i < 10; ++i) {
    const term& t = i < 5 ? a[i] : b[i - 5];
    if (t.stride == 0 || t.most == 0) continue;
    const auto place =
        std::find_if(all.begin(), end, [&](const term& known) { return known.stride <= t.stride; });
    if (place == end || place->stride != t.stride) {
      std::move_backward(place, end, end + 1);
      ++end;
      *place = {t.stride, 0};
    }
    place->most += t.most;
  }
  int tries = 10'000;
  return can_make(apart + span_of(b), {all.begin(), end}, tries);
}

}  // namespace

std::optional<std::pair<int, int>> first_overlap(const operands& args) {
  const kernel_info& info = args.task.kernel;
  const auto address = [&](int f) {
    return static_cast<int64_t>(reinterpret_cast<std::uintptr_t>(args.field[f].data));
  };
  std::array<std::array<term, 5>, max_kernel_fields> terms;
  for (int f = 0; f < info.fields(); ++f) {
    terms[f] = terms_of(args.field[f], args.task, args.points);
    for (int other = 0; other < f && f >= info.inputs; ++other) {
      const bool in_place =
          info.rank == 0 && other < info.inputs && args.field[f] == args.field[other];
      if (!in_place && overlaps(address(other) - address(f), terms[f], terms[other]))
        return {{f, other}};
    }
  }
  return std::nullopt;
}

}  // namespace rafter::detail
