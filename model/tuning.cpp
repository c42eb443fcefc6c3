#include "rafter/model/tuning.hpp"

#include <fmt/format.h>

#include "rafter/benchmarks/support/error.hpp"

namespace rafter {

std::vector<parameter> parameters(const problem& p, const machine& m) {
  return p.traversal->tunable() ? p.traversal->parameters(p, m) : std::vector<parameter>();
}

bool may_have_parameter(problem outline, std::string_view name) {
  outline.shape = {16, 16, 16};
  outline.rereads_outputs = false;
  outline.lookups = 1;
  outline.stored_fields = max_kernel_fields;
  outline.separate = true;
  outline.in_rows = true;
  for (const bool gpu : {false, true}) {
    for (const int64_t run : {1, 4096}) {
      outline.run = run;
      const machine any{
          .gpu = gpu, .caches = {{1, MiB}}, .streaming_stores = true, .prefetches = true};
      for (const auto& known : parameters(outline, any)) {
        if (known.name == name) return true;
      }
    }
  }
  return false;
}

tuning_values tune(const problem& p, const machine& m, const tuning_values& chosen) {
  tuning_values values;
  for (const auto& known : parameters(p, m)) {
    const auto found = chosen.find(known.name);
    const int64_t value = found == chosen.end() ? known.value : found->second;
    if (value < known.least || value > known.most) {
      throw input_error(fmt::format("{} must be from {} to {}, not {}", known.name, known.least,
                                    known.most, value));
    }
    values[known.name] = value;
  }
  return values;
}

}  // namespace rafter
