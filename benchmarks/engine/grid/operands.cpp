#include "rafter/benchmarks/engine/grid/operands.hpp"

namespace rafter {

reach operands::margin() const {
  if (!task.stencil()) return {};
  const auto r = radii_of(task.kernel, task.left);
  if (!swept.given && !task.kernel.column) return {{-r[0], -r[1], -r[2]}, r};
  return task.widest_reach();
}

field_descriptor with_steps(field_descriptor field, const grid_axes& axes, bool in_blocks) {
  for (int d = 0; d < 4; ++d)
    field.step[d] = in_blocks ? axes.below[d] : field.offset(axes.below[d]);
  if (!in_blocks) field.run = field.stride = 0;
  return field;
}

void run_box_passes(operands& args, const std::function<void()>& launch) {
  const kernel_info& info = args.task.kernel;
  if (info.steps == 1) return launch();
  const auto given = args.field;
  int64_t bytes = 0;
  for (int f = info.reads(); f < info.fields(); ++f) {
    int64_t last = 0;
    for (size_t d = 0; d < args.task.shape.size(); ++d)
      last += (args.task.shape[d] - 1) * given[f].step[d];
    if (given[f].run > 0) last = given[f].offset(last) + given[f].run;
    bytes = std::max(bytes,
                     round_up((last + 1) * given[f].element_bytes, 4096) + detail::stagger_bytes);
  }
  auto* spare =
      static_cast<char*>(args.spare->reserve(workspace::between_steps, bytes * info.outputs));
  for (int left = info.steps; left > 0; --left) {
    for (int k = 0; k < info.outputs; ++k) {
      field_descriptor& out = args.field[info.reads() + k];
      if (left < info.steps) args.field[k] = out;
      out.data = left % 2 == 1 ? given[info.reads() + k].data : spare + k * bytes;
    }
    launch();
  }
  args.field = given;
}

}  // namespace rafter
