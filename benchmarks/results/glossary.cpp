#include "rafter/benchmarks/results/sections.hpp"

#include <algorithm>
#include <map>

#include "rafter/benchmarks/support/text.hpp"

namespace rafter {
namespace {

struct term {
  std::string meaning;
  std::string in_sentence;
};

/// A loop, a layout or a grid. It is empty for a name that is not one of rafter's own.
term term_for(const std::string& name) {
  static const std::map<std::string, term> terms{
      {"plain", {"a RangePolicy loop", "a plain Kokkos loop"}},
      {"linear", {"a RangePolicy loop over one flat index", "a plain Kokkos loop"}},
      {"cartesian",
       {"a RangePolicy loop that divides to find its indices",
        "a loop that divides to find its indices"}},
      {"cartesian_static",
       {"a RangePolicy loop that divides by constant extents",
        "a loop that divides by constant extents"}},
      {"mdrange", {"an MDRangePolicy loop with its default tiles", "an MDRangePolicy loop"}},
      {"kokkos_kernels", {"the routine of Kokkos Kernels", "Kokkos Kernels"}},
      {"tuned",
       {"rafter's optimised loop, with wide loads and stores, and prefetching where it pays",
        "rafter's optimised loop"}},
      {"blocked", {"rafter's own loop over tiles, or spatial blocking", "spatial blocking"}},
      {"temporal", {"several time steps in each pass over memory", "temporal blocking"}},
      {"overlapped",
       {"the stencil runs while the messages travel, and the borders are computed again",
        "the loop with overlap"}},
      {"csr", {"compressed sparse rows"}},
      {"ell", {"ELLPACK, which pads all rows to one length and stores them by columns"}},
      {"sell",
       {"SELL-C-sigma, which is ELL for each C rows, after sorting each sigma rows by length"}},
      {"field_last", {"one View whose last index is the field"}},
      {"field_first", {"one View whose first index is the field"}},
      {"field_inner", {"one View whose last index but one is the field"}},
      {"separate", {"a View for each field"}},
      {"aosoa", {"short runs of each field in turn"}},
      {"std", {"a 1-D grid, in blocks", "1-D grid"}},
      {"blk2d", {"a 2-D grid, in blocks along x", "2-D grid"}},
      {"blk3d", {"a 3-D grid, in blocks along x and y", "3-D grid"}}};
  return terms.contains(name) ? terms.at(name) : term();
}

/// One paragraph, with each name once.
class term_list {
 public:
  void add(const std::string& name, const std::string& meaning) {
    const auto entry = name + " (" + meaning + ")";
    if (!meaning.empty() && std::ranges::count(terms_, entry) == 0) terms_.push_back(entry);
  }

  std::string text(const std::string& title) const {
    return terms_.empty() ? "" : wrapped(title + ": " + joined(terms_) + ".");
  }

 private:
  std::vector<std::string> terms_;
};

}  // namespace

std::string glossary(const case_group& cases) {
  term_list kernels, loops, layouts, formats, grids;
  for (const auto* c : cases) {
    kernels.add(c->kernel, c->wording.meaning);
    const auto loop = c->axis_text("impl") + c->axis_text("index");
    // The two options use this name for different loops.
    if (loop == "mdrange" && c->axis_text("index").empty()) {
      loops.add("impl mdrange", "a plain Kokkos loop over the grid");
    } else {
      loops.add(loop == "mdrange" ? "index mdrange" : loop, term_for(loop).meaning);
    }
    layouts.add(c->axis_text("layout"), term_for(c->axis_text("layout")).meaning);
    formats.add(c->axis_text("matrix_format"), term_for(c->axis_text("matrix_format")).meaning);
    grids.add(c->axis_text("grid"), term_for(c->axis_text("grid")).meaning);
  }
  for (const auto* c : cases) {
    if (const auto order = c->axis_text("order"); !order.empty())
      layouts.add("order " + order, order == "left" ? "LayoutLeft" : "LayoutRight");
    if (overlapped(*c)) {
      grids.add("block", "the points along a block's side");
      grids.add("halo", "those at each end that the next block visits too");
    }
    if (!c->axis_text("pad").empty())
      grids.add("pad", "the elements by which each array is misaligned");
    if (!c->axis_text("row_pad").empty()) grids.add("row_pad", "unused elements after each row");
    if (!c->axis_text("field_pad").empty())
      grids.add("field_pad", "unused elements between the fields of one allocation");
  }
  const bool in_runs = std::ranges::any_of(cases, [](const auto* c) {
    return !c->axis_text("layout").empty() && c->storage.starts_with("AoSoA");
  });
  if (in_runs) layouts.add("AoSoA n", "n points of one field lie together, then n of the next");
  return kernels.text("Kernels") + loops.text("Loops") + layouts.text("Layouts") +
         formats.text("Formats") + grids.text("Grids");
}

std::string problem_title(const case_result& c) {
  const auto& meaning = c.wording.meaning;
  auto text = c.family + "/" + c.kernel + (meaning.empty() ? "" : " (" + meaning + ")");
  for (const auto& a : c.axes) {
    if (definition_of(a.name).role != axis_role::problem) continue;
    const auto grid = a.name == "grid" ? term_for(a.text()).in_sentence : "";
    text += ", " + (grid.empty() ? a.phrase() : grid) + (a.name == "fields" ? " stored" : "");
  }
  return text;
}

std::string loop_words(const std::string& name) { return term_for(name).in_sentence; }

}  // namespace rafter
