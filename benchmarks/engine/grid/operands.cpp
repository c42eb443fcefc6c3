#include "rafter/benchmarks/engine/grid/operands.hpp"

namespace rafter {

void operands::bind(const field_store& in, const field_store& evolving, const field_store& out) {
  const kernel_info& info = task.kernel;
  store = {in, evolving, out};
  for (int f = 0; f < info.reads(); ++f)
    field[f] = (info.steps > 1 && f < info.outputs ? evolving : in).field(f, task.element_bytes);
  for (int k = 0; k < info.outputs; ++k) field[info.reads() + k] = out.field(k, task.element_bytes);
}

}  // namespace rafter
