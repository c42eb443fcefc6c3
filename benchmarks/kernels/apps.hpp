#pragma once

#include "rafter/benchmarks/engine/runtime/families.hpp"
#include "rafter/benchmarks/kernels/apps/boris.hpp"
#include "rafter/benchmarks/kernels/apps/gather.hpp"
#include "rafter/benchmarks/kernels/apps/gradient.hpp"
#include "rafter/benchmarks/kernels/apps/hdiff.hpp"
#include "rafter/benchmarks/kernels/apps/lbm.hpp"
#include "rafter/benchmarks/kernels/apps/smoother.hpp"
#include "rafter/benchmarks/kernels/apps/vadv.hpp"
#include "rafter/benchmarks/kernels/apps/wave.hpp"

namespace rafter::apps {

template <class Target, class T>
void add_all(catalogue& to) {
  add_application<lbm, T, Target>(to, "apps") = {"lattice Boltzmann", "MLUP/s",
                                                 "millions of lattice updates per second"};
  add_application<wave, T, Target>(to, "apps").meaning = "the acoustic wave equation";
  add_application<hdiff, T, Target>(to, "apps").meaning = "a weather model's horizontal diffusion";
  add_application<vadv, T, Target>(to, "apps").meaning = "a weather model's vertical advection";
  add_application<boris, T, Target>(to, "apps").meaning = "a particle push";
  add_application<gradient, T, Target>(to, "apps").meaning = "a spectral-element gradient";
  add_application<smoother, T, Target>(to, "apps").meaning = "one colour of a red-black smoother";
  add_application<gather, T, Target>(to, "apps").meaning = "particles that gather from a grid";
}

}  // namespace rafter::apps
