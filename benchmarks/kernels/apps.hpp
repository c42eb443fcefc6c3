#pragma once

#include "rafter/benchmarks/engine/runtime/families.hpp"
#include "rafter/benchmarks/kernels/apps/boris.hpp"
#include "rafter/benchmarks/kernels/apps/gradient.hpp"
#include "rafter/benchmarks/kernels/apps/hdiff.hpp"
#include "rafter/benchmarks/kernels/apps/lbm.hpp"
#include "rafter/benchmarks/kernels/apps/vadv.hpp"
#include "rafter/benchmarks/kernels/apps/wave.hpp"

namespace rafter::apps {

template <class Target, class T>
void add_all(catalogue& to) {
  add_application<lbm, T, Target>(to, "apps");
  add_application<wave, T, Target>(to, "apps");
  add_application<hdiff, T, Target>(to, "apps");
  add_application<vadv, T, Target>(to, "apps");
  add_application<boris, T, Target>(to, "apps");
  add_application<gradient, T, Target>(to, "apps");
}

}  // namespace rafter::apps
