#pragma once

#include "rafter/benchmarks/engine/grid/operands.hpp"

namespace rafter {

/// A free-form kernel's own code. With `Tuned`, the `run` that takes parameters.
template <class Space, kernel K, layout Layout, bool Tuned>
struct free_form_call {
  static constexpr const traversal* kind = Tuned ? &traversals::custom : &traversals::loop;

  static constexpr bool exists =
      Tuned ? requires(const K k, Space space, Layout x, tuning_values values) {
        k.run(space, x, x, values);
      } : requires(const K k, Space space, Layout x) { k.run(space, x, x); };

  static void launch(const Space& space, const operands& args) {
    const auto in = wrap<Layout>(args, fixed_fields);
    const auto out = wrap<Layout>(args, output_fields);
    if constexpr (Tuned) {
      args.kernel_object<K>().run(space, in, out, args.task.tuning);
    } else {
      args.kernel_object<K>().run(space, in, out);
    }
  }
};

}  // namespace rafter
