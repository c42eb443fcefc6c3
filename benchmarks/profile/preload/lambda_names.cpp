#include <unwind.h>

#include <map>

#include "rafter/benchmarks/profile/preload/enclosing_function.hpp"
#include "rafter/benchmarks/profile/preload/listener.hpp"
#include "rafter/benchmarks/profile/preload/record.hpp"

namespace rafter::tool {
namespace {

/// The place in the code of the function whose frame holds `variable`.
std::uintptr_t place_of_owner(const void* variable) {
  struct search {
    std::uintptr_t variable, place;
  } found{reinterpret_cast<std::uintptr_t>(variable), 0};
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* state) {
        auto& s = *static_cast<search*>(state);
        if (_Unwind_GetCFA(frame) > s.variable) return _URC_END_OF_STACK;
        s.place = _Unwind_GetIP(frame);
        return _URC_NO_REASON;
      },
      &found);
  return found.place;
}

struct lambda_type {
  std::string function;
  std::map<std::uintptr_t, std::string> names;  ///< By the place that launches it.
};

}  // namespace

std::string_view name_for(std::string_view label, const void* launcher) {
  // They are never destroyed, as Kokkos may call during static destruction.
  static auto& types = *new std::map<std::string, lambda_type, std::less<>>;
  static auto& lambdas_of = *new std::map<std::string, int>;
  const bool may_be_mangled = label.find_first_of("*ZN123456789") == 0;
  if (!may_be_mangled && label.find("lambda") == std::string_view::npos &&
      label.find("__nv_") == std::string_view::npos)
    return label;
  auto found = types.find(label);
  if (found == types.end()) {
    if (types.size() >= most_labels) return label;
    found = types.emplace(label, lambda_type{enclosing_function(std::string(label)), {}}).first;
  }
  auto& [function, names] = found->second;
  if (function.empty()) return label;
  // GCC spells all the lambdas of a function alike, if their parameters agree.
  const bool is_shared = label.find("<lambda(") != std::string_view::npos;
  auto& name = names[is_shared ? place_of_owner(launcher) : 0];
  if (name.empty()) name = function + number_mark + std::to_string(++lambdas_of[function]);
  return name;
}

}  // namespace rafter::tool
