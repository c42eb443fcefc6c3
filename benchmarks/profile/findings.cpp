#include <fmt/format.h>

#include <algorithm>

#include "rafter/benchmarks/profile/profile_result.hpp"
#include "rafter/benchmarks/profile/profile_view.hpp"
#include "rafter/benchmarks/support/text.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {
namespace {

using named_view = std::pair<std::string, view_totals>;

/// With each element, the rest of its cache line is moved too.
double moved_bytes(const view_totals& view) {
  return view.pattern == "contiguous" || view.stride > 512 ? view.used_bytes : view.passed_bytes;
}

/// Those with a twentieth of the traffic or more, the largest first.
std::vector<named_view> weighty_views(const kernel_totals& all) {
  std::vector<named_view> views(all.views.begin(), all.views.end());
  double total = 0;
  for (const auto& [label, view] : views) total += moved_bytes(view);
  std::erase_if(views, [&](const auto& v) { return moved_bytes(v.second) < 0.05 * total; });
  std::ranges::stable_sort(views, std::greater(), [](auto& v) { return moved_bytes(v.second); });
  return views;
}

std::optional<kernel_finding> layout_finding(const named_view& named, double calls) {
  const auto& [label, view] = named;
  // Whatever the order, a small view stays in the cache.
  if (view.passed_bytes < 65536 * calls) return std::nullopt;
  const double density = view.used_bytes / view.passed_bytes;
  if (view.scattered)
    return kernel_finding{
        "indirect", label,
        fmt::format("It jumps about in '{}' with no regular stride. Sort or renumber the indices, "
                    "so that neighbouring iterations use neighbouring elements.",
                    label)};
  if (view.pattern != "strided") return std::nullopt;
  if (density > 0.9 && view.stride >= 32)
    return kernel_finding{
        "loop_order", label,
        fmt::format("Its inner loop strides through '{}' by {}, and comes back later for the "
                    "elements between. Swap the loops, or change the view between LayoutLeft and "
                    "LayoutRight.",
                    label, format_bytes(view.stride))};
  if (density > 0.6 || view.stride > 512) return std::nullopt;
  const double moved =
      view.passed_bytes * std::min(1.0, (density * view.stride + 56) / view.stride);
  return kernel_finding{
      "partial_records", label,
      fmt::format("It uses {:.0f} of every {:.0f} bytes of '{}'. Store that as SoA, with a view "
                  "for each field or with the field as the slowest index. A call would then move "
                  "{} less.",
                  density * view.stride, view.stride, label,
                  format_bytes((moved - view.used_bytes) / calls))};
}

/// A scalar loop that waits for memory would gain nothing from vectors.
std::optional<kernel_finding> scalar_finding(const case_result& c, const kernel_totals& all,
                                             const std::vector<named_view>& views) {
  const tool::operation_counts& work = all.work;
  const auto is_common = [&](double count) { return count > 0.005 * work.instructions; };
  const bool is_busy = work.instructions > 0.5 * (all.read_bytes + all.written_bytes) ||
                       is_common(work.integer_divisions) || is_common(work.slow_flops);
  const auto is_contiguous = [](const auto& v) { return v.second.pattern == "contiguous"; };
  if (views.empty() || !std::ranges::all_of(views, is_contiguous) || !is_common(work.flops) ||
      c.repetitions.front().seconds < 50e-6 ||
      metric_of(c, metric::roofline_efficiency).value_or(1) > 0.5)
    return std::nullopt;
  const std::string& view = views.front().first;
  // A list of indices, which would explain gathers, has smaller elements than the data.
  const auto is_alike = [&](const auto& v) {
    return v.second.stride == views.front().second.stride;
  };
  if (work.gathered_bytes > 0.75 * (all.read_bytes + all.written_bytes) &&
      std::ranges::all_of(all.views, is_alike))
    return kernel_finding{"scalar", view,
                          fmt::format("It runs along '{}', but fills its vectors one element at a "
                                      "time. Give the inner loop a 64-bit index, and copy the "
                                      "views' pointers and sizes into local variables before it.",
                                      view)};
  if (work.vector_flops > 0.2 * work.flops || !is_busy) return std::nullopt;
  const auto* cause =
      is_common(work.integer_divisions)
          ? "It divides integers, as when it finds the row and the column from a flat index. Loop "
            "over the rows, with an inner loop along each."
      : is_common(work.function_calls)
          ? "It calls a function that is not inlined, such as exp or pow. Inline it, or take it "
            "out of the loop."
          : "The usual causes are a branch, views that may overlap, a sum whose order is fixed, "
            "and sqrt without -fno-math-errno. Compile with -O3 -march=native, and give each "
            "iteration an inner loop with '#pragma omp simd'.";
  return kernel_finding{"scalar", view,
                        fmt::format("It runs along '{}' but is not vectorised. {}", view, cause)};
}

/// Without a count of its instructions, a launch must be about as short as an empty one.
bool is_launch_bound(const case_result& c, const kernel_totals& all, int threads) {
  const double seconds = c.repetitions.front().seconds;
  if (c.batch < 100 || seconds > 50e-6) return false;
  if (metric_of(c, metric::roofline_efficiency) > 0.3) return false;
  if (all.calls_without_flops > 0) return seconds < (all.on_device ? 10e-6 : 2e-6);
  constexpr double instructions_per_second = 3e9;
  return all.work.instructions / all.calls / threads < 0.3 * seconds * instructions_per_second;
}

}  // namespace

std::vector<kernel_finding> find_causes(const case_result& c, const kernel_totals& all,
                                        int threads) {
  if (all.calls_allocated_again >= 5 * std::max(1.0, all.calls / static_cast<double>(c.batch))) {
    const auto view = c.name.substr(0, c.name.rfind(" ("));
    return {{"allocation", view,
             fmt::format("The view '{}' is allocated and zeroed {} times. Allocate it once, "
                         "outside the loop, or with WithoutInitializing if all of it is written "
                         "before it is read.",
                         view, c.batch)}};
  }
  if (is_launch_bound(c, all, threads))
    return {{"launch_bound", "",
             fmt::format("A call takes only {}, most of it to launch. Fuse it with its "
                         "neighbours, or give each launch more work.",
                         format_seconds(c.repetitions.front().seconds))}};
  std::vector<kernel_finding> found;
  const auto views = weighty_views(all);
  for (const auto& view : views) {
    if (const auto finding = layout_finding(view, all.calls)) found.push_back(*finding);
  }
  if (const auto finding = scalar_finding(c, all, views)) found.push_back(*finding);
  return found;
}

}  // namespace rafter
