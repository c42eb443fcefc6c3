#include "rafter/benchmarks/results/glossary.hpp"

#include <algorithm>
#include <map>

#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

using dictionary = std::map<std::string, std::string>;

std::string entry_in(const dictionary& words, const std::string& name) {
  const auto found = words.find(name);
  return found == words.end() ? "" : found->second;
}

/// Empty for STREAM's kernels, for those that their tables explain, and for a user's own.
std::string kernel_meaning(const case_result& c) {
  static const dictionary kernels{{"fields/copy", "copies 1 field"},
                                  {"fields/add3", "sums 3 fields"},
                                  {"fields/add8", "sums 8 fields"},
                                  {"blocked/r1w0", "reads 1 array and writes none"},
                                  {"blocked/r1w1", "reads 1 array and writes 1"},
                                  {"blocked/r2w1", "reads 2 arrays and writes 1"},
                                  {"blocked/r3w1", "reads 3 arrays and writes 1"},
                                  {"blocked/r2w2", "reads 2 arrays and writes 2"},
                                  {"stencil/star5", "a 5-point stencil in 2-D"},
                                  {"stencil/star7", "a 7-point stencil in 3-D"},
                                  {"stencil/box27", "a 27-point stencil in 3-D"},
                                  {"stencil/hotspot", "heat diffusion in 2-D"},
                                  {"stencil/hotspot3d", "heat diffusion in 3-D"},
                                  {"apps/lbm", "lattice Boltzmann"},
                                  {"apps/hdiff", "a weather model's horizontal diffusion"},
                                  {"apps/vadv", "a weather model's vertical advection"},
                                  {"apps/boris", "a particle push"},
                                  {"apps/wave", "the acoustic wave equation"},
                                  {"apps/gradient", "a spectral-element gradient"},
                                  {"sparse/gs", "a gather and a scatter at once"}};
  return entry_in(kernels, c.family + "/" + c.kernel);
}

std::string loop_meaning(const std::string& name) {
  static const dictionary loops{
      {"plain", "a RangePolicy loop"},
      {"linear", "a RangePolicy loop over one flat index"},
      {"cartesian", "a RangePolicy loop that divides to find its indices"},
      {"cartesian_static", "a RangePolicy loop that divides by constant extents"},
      {"mdrange", "an MDRangePolicy loop with its default tiles"},
      {"kokkos_kernels", "the BLAS of Kokkos Kernels"},
      {"tuned",
       "rafter's optimised loop, with wide loads and stores, and prefetching where it pays"},
      {"blocked", "rafter's own loop over tiles, or spatial blocking"},
      {"temporal", "several time steps in each pass over memory"}};
  return entry_in(loops, name);
}

std::string layout_meaning(const std::string& name) {
  static const dictionary layouts{{"field_last", "one View whose last index is the field"},
                                  {"field_first", "one View whose first index is the field"},
                                  {"field_inner", "one View whose last index but one is the field"},
                                  {"separate", "a View for each field"},
                                  {"aosoa", "short runs of each field in turn"}};
  return entry_in(layouts, name);
}

std::string grid_meaning(const std::string& name) {
  static const dictionary grids{{"std", "a 1-D grid, in blocks"},
                                {"blk2d", "a 2-D grid, in blocks along x"},
                                {"blk3d", "a 3-D grid, in blocks along x and y"}};
  return entry_in(grids, name);
}

/// One paragraph, with each name once.
class term_list {
 public:
  void add(const std::string& name, const std::string& meaning) {
    const auto term = name + " (" + meaning + ")";
    if (!meaning.empty() && std::ranges::count(terms_, term) == 0) terms_.push_back(term);
  }

  std::string text(const std::string& title) const {
    return terms_.empty() ? "" : wrapped(title + ": " + joined(terms_) + ".");
  }

 private:
  std::vector<std::string> terms_;
};

}  // namespace

std::string glossary(const case_group& cases) {
  term_list kernels, loops, layouts, grids;
  for (const auto* c : cases) {
    kernels.add(c->kernel, kernel_meaning(*c));
    const auto loop = c->axis_text("impl") + c->axis_text("index");
    // The two options use this name for different loops.
    if (loop == "mdrange" && c->axis_text("index").empty()) {
      loops.add("impl mdrange", "a plain Kokkos loop over the grid");
    } else {
      loops.add(loop == "mdrange" ? "index mdrange" : loop, loop_meaning(loop));
    }
    layouts.add(c->axis_text("layout"), layout_meaning(c->axis_text("layout")));
    grids.add(c->axis_text("grid"), grid_meaning(c->axis_text("grid")));
  }
  for (const auto* c : cases) {
    if (const auto order = c->axis_text("order"); !order.empty())
      layouts.add("order " + order, order == "left" ? "LayoutLeft" : "LayoutRight");
    if (!c->axis_text("halo").empty()) {
      grids.add("block", "the points along a block's side");
      grids.add("halo", "those at each end that the next block visits too");
    }
    if (!c->axis_text("pad").empty())
      grids.add("pad", "the elements by which each array is misaligned");
  }
  const bool in_runs = std::ranges::any_of(cases, [](const auto* c) {
    return !c->axis_text("layout").empty() && c->storage.starts_with("AoSoA");
  });
  if (in_runs) layouts.add("AoSoA n", "n points of one field lie together, then n of the next");
  return kernels.text("Kernels") + loops.text("Loops") + layouts.text("Layouts") +
         grids.text("Grids");
}

std::string problem_title(const case_result& c) {
  static const dictionary grids{{"std", "1-D grid"}, {"blk2d", "2-D grid"}, {"blk3d", "3-D grid"}};
  const auto meaning = kernel_meaning(c);
  auto text = c.family + "/" + c.kernel + (meaning.empty() ? "" : " (" + meaning + ")");
  for (const auto& a : c.axes) {
    if (definition_of(a.name).role != axis_role::problem) continue;
    const auto grid = a.name == "grid" ? entry_in(grids, a.text()) : "";
    text += ", " + (grid.empty() ? a.phrase() : grid) + (a.name == "fields" ? " stored" : "");
  }
  return text;
}

std::string loop_words(const std::string& name) {
  static const dictionary loops{{"plain", "a plain Kokkos loop"},
                                {"linear", "a plain Kokkos loop"},
                                {"mdrange", "an MDRangePolicy loop"},
                                {"cartesian", "a loop that divides to find its indices"},
                                {"cartesian_static", "a loop that divides by constant extents"},
                                {"kokkos_kernels", "Kokkos Kernels"},
                                {"tuned", "rafter's optimised loop"},
                                {"blocked", "spatial blocking"},
                                {"temporal", "temporal blocking"}};
  return entry_in(loops, name);
}

std::string probe_words(const std::string& name) {
  return name == "update" ? "updating an array in place"
         : name == "read" ? "summing an array"
                          : name;
}

}  // namespace rafter
