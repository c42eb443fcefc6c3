#include "rafter/benchmarks/core/axes.hpp"

#include <algorithm>

#include "rafter/benchmarks/core/backend.hpp"
#include "rafter/benchmarks/support/units.hpp"

namespace rafter {

const std::vector<axis_definition>& axis_definitions() {
  static const std::vector<axis_definition> definitions{
      {"impl", axis_role::variant, "{}", "The loop that runs the kernel (default: all)"},
      {"layout", axis_role::variant, "{}", "How the fields are stored (default: all)"},
      {"order", axis_role::variant, "order {}", "LayoutLeft or LayoutRight (default: left)"},
      {"index", axis_role::variant, "{}", "How a loop over fields finds a point (default: all)"},
      {"matrix_format", axis_role::variant, "{}", "How spmv stores its matrix (default: all)",
       "csr,ell,sell"},
      {"sigma", axis_role::variant, "sigma {}",
       "Rows that sell sorts together (default: the fewest that leave little padding)",
       "1,256,4096,65536", 1, GiB},
      {"fields", axis_role::problem, "{} fields",
       "Fields in storage, read or not (default: the kernel's own; 5 for halo)", "1,3,8,16", 1,
       256},
      {"grid", axis_role::problem, "{}", "Blocks in 1, 2 or 3 dimensions (default: all)",
       "std,blk2d,blk3d"},
      {"block", axis_role::variant, "block {}",
       "Points along a block's side (default: 512; 32 for blk3d)", "16,32,64,128,256,512,1024", 1,
       MiB},
      {"halo", axis_role::condition, "halo {}",
       "Points that overlap at a block's sides (default: 0), or halo's ghost layers (1)",
       "0,1,2,4,8,16,32", 0, MiB},
      {"pad", axis_role::condition, "pad {}",
       "Elements from a 256-byte boundary to each array (default: 0)", "0,1,2,4,8,16,32", 0, MiB},
      {"row_pad", axis_role::variant, "row pad {}",
       "Unused elements after each row of a stencil's SoA fields (default: 0)", "0,8,16,32", 0,
       MiB},
      {"field_pad", axis_role::variant, "field pad {}",
       "Unused elements between a stencil's SoA fields in one allocation (default: 0)",
       "0,8,72,520", 0, MiB},
      {"type", axis_role::problem, "{}",
       "f32 or f64 (default: f32 for fields and blocked, else f64)"},
      {"size", axis_role::problem, "{}",
       "Bytes in one field, such as 256MiB, or a range such as 16KiB..1GiB", "4KiB..256MiB"},
      {"shape", axis_role::problem, "{}", "Exact extents, such as 63x4x4x5400"},
      {"backend", axis_role::place, "{}", "Kokkos back ends (default: the first that is built in)"},
      {"stride", axis_role::problem, "stride {}",
       "Elements between the accesses of sparse (default: 1 to 128)", "1,2,4,8,16,32,64,128", 1,
       MiB},
      {"pattern", axis_role::problem, "{}"},
      {"matrix", axis_role::problem, "{}"},
      {"scaling", axis_role::condition, "{} scaling",
       "For halo, the shape is each rank's part (weak), or the whole grid (strong)", "weak,strong"},
      {"on_ranks", axis_role::condition, "{} ranks",
       "MPI ranks that take part in halo; a list measures scaling", "", 1, 16 * MiB},
      {"host_memory", axis_role::variant, "{} memory",
       "pageable or pinned, for transfer (default: all)"},
      {"threads", axis_role::condition, "{} threads",
       "CPU threads; a list measures scaling (default: one per core)", "", 1, max_threads},
      {"cpu_node", axis_role::condition, "cores of node {}",
       "NUMA nodes whose cores run the threads", "", 0, 4095},
      {"memory_node", axis_role::condition, "memory of node {}", "NUMA nodes that hold the data",
       "", 0, 4095},
  };
  return definitions;
}

axis_definition definition_of(const std::string& name) {
  for (const auto& definition : axis_definitions()) {
    if (definition.name == name) return definition;
  }
  return {name, axis_role::variant, name + " {}"};
}

std::vector<std::string> stored_axes() {
  std::vector<std::string> all;
  for (const auto& definition : axis_definitions()) {
    if (definition.name != "shape" && definition.name != "backend") all.push_back(definition.name);
  }
  return all;
}

std::string option_of(std::string axis_name) {
  std::replace(axis_name.begin(), axis_name.end(), '_', '-');
  return "--" + axis_name;
}

bool is_pad(std::string_view axis_name) {
  return axis_name == "pad" || axis_name == "row_pad" || axis_name == "field_pad";
}

bool is_site(std::string_view axis_name) {
  return axis_name == "threads" || axis_name == "cpu_node" || axis_name == "memory_node";
}

bool axis::is_usual() const {
  return text() == "left" || text() == "weak" ||
         (text() == "0" && (name == "halo" || is_pad(name)));
}

std::string axis::phrase() const {
  auto words = definition_of(name).phrase;
  if (text() == "1" && words.ends_with('s')) words.pop_back();
  return words.replace(words.rfind("{}"), 2, text());
}

std::string axis::text() const {
  if (const auto* word = std::get_if<std::string>(&value)) return *word;
  const int64_t number = std::get<int64_t>(value);
  return name == "size" ? format_size(number) : std::to_string(number);
}

std::string text_on(const std::vector<axis>& axes, std::string_view name) {
  for (const auto& a : axes) {
    if (a.name == name) return a.text();
  }
  return "";
}

}  // namespace rafter
