#include "rafter/benchmarks/core/result.hpp"

#include <algorithm>

namespace rafter {

std::string label_meaning(const std::string& label) {
  static const std::map<std::string, std::string> meanings{
      {"in_cache",
       "the data is under twice the size of the last-level cache, so this is not memory bandwidth"},
      {"cache_unknown",
       "the size of the arrays or of the cache is unknown, so the data may have been in cache"},
      {"above_roof", "a case ran over 5% faster than the measured roof"},
      {"noisy", "some times vary by over 10%"},
      {"busy", "the machine was busy, so the roofs and rates may be too low and may not repeat"},
      {"timed_apart",
       "some variants did not fit in memory together, so drift may distort their factors"},
      {"unbound_threads", "threads may move between cores; unset OMP_PROC_BIND and OMP_PLACES"},
      {"oversubscribed", "there are more threads than CPUs"},
      {"predicted", "the figures come from a model, not from a measurement"},
      {"estimated_roofs", "some of the machine's roofs are estimates"},
      {"brief",
       "the kernel is so short that launch overhead, which the models leave out, would dominate"},
      {"failed", "the result was wrong or the case could not run, so it has no figure"},
      {"partial", "the run was interrupted"},
      {"shared_cores", "several ranks run on the same cores or GPU"},
      {"may_overstate",
       "its bytes may include some that it does not use, since they are counted in whole pages or "
       "with a view's gaps"},
      {"pages_only",
       "its bytes are the pages that it touches, counted once even if they are both read and "
       "written"},
      {"sizes_vary", "its launches differ in size, and its figures are their mean"},
      {"uncertain_bytes", "too little of it was sampled to be sure of its bytes; try --all-bytes"},
      {"not_sampled",
       "it has no bytes, since sampling it would have slowed the run; try --all-bytes"},
      {"outside_views", "it has no bytes, since it uses memory that Kokkos did not allocate"},
      {"on_device",
       "it ran on a GPU, where bytes cannot be sampled; --bytes-from takes them from a CPU "
       "profile"},
      {"transfer", "it copies between memory spaces, so the memory roof does not apply"},
      {"scaled_down",
       "the data is smaller than the suite's size rule asks, since memory was short or a size was "
       "given"},
      {"not_validated", "the log lacks STREAM's line that the solution validates"},
      {"upper_bound",
       "the models do not know the cost of this loop's indexing or arithmetic, so it runs at most "
       "this fast, and may be many times slower"},
      {"debug_build", "the program was built without optimisation, or with checks"}};
  const auto found = meanings.find(label);
  return found == meanings.end() ? "this label is from a later version of rafter" : found->second;
}

bool was_busy(const platform& p) { return std::ranges::count(p.labels, "busy") > 0; }

std::string prediction_error_basis(bool gpu) {
  return gpu ? "published measurements of one A100 and one V100"
             : "measurements on two cores of one AMD EPYC";
}

}  // namespace rafter
