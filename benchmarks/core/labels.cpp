#include "rafter/benchmarks/core/labels.hpp"

#include <map>

namespace rafter {

std::string label_meaning(const std::string& label) {
  static const std::map<std::string, std::string> meanings{
      {"in_cache", "touches less than twice the last-level caches, so it does not measure memory"},
      {"cache_unknown", "the size of its arrays or of the cache is unknown, so it may be in cache"},
      {"above_roof", "faster than the main-memory roof by over 5%"},
      {"noisy", "its times spread by over 10%"},
      {"unbound_threads", "threads may move between cores; unset OMP_PROC_BIND and OMP_PLACES"},
      {"oversubscribed", "more threads than CPUs"},
      {"predicted", "a model's figure; nothing ran"},
      {"brief", "so short that launching it, which the models leave out, would dominate"},
      {"failed", "its result was wrong, or it could not run, so it has no figure"},
      {"partial", "from a run that was interrupted"},
      {"shared_cores", "ranks run on the same cores or GPU"},
      {"debug_build", "built without optimisation, or with checks"}};
  const auto found = meanings.find(label);
  return found == meanings.end() ? "a label of a later rafter" : found->second;
}

}  // namespace rafter
