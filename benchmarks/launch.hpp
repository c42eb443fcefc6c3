#pragma once

#include "rafter/benchmarks/engine/kernel/reference.hpp"
#include "rafter/benchmarks/engine/runtime/launch_fields.hpp"
#include "rafter/layouts/aosoa.hpp"
#include "rafter/layouts/field_inner.hpp"

// Runs a kernel on an application's own data, by the traversal that `rafter run` measures.
// docs/launch.md shows how.
namespace rafter {
namespace detail {

/// Stands for the execution space that the first field's memory belongs to.
struct own_space {};

template <class Wanted, class... Options>
const Wanted* option_among(const Options&... options) {
  const Wanted* found = nullptr;
  [[maybe_unused]] const auto take = [&]<class Option>([[maybe_unused]] const Option& option) {
    if constexpr (std::is_same_v<Option, Wanted>) found = &option;
  };
  (take(options), ...);
  return found;
}

template <class Space, kernel K, class In, class Out, class... Fields, class... Options>
double launch_checked(const Space& space, const K& object, const In& in, const Out& out,
                      const std::tuple<Fields...>& fields, const Options&... options) {
  constexpr int rank = grid_rank<Fields...>();
  launch_grid grid{K::info, rank, [&](int f) {
                     return std::apply(
                         [](const auto&... each) { return std::array{each.label()...}; },
                         fields)[f];
                   }};
  if constexpr (layout<In>) {
    if (in.fields() != read_count<K>)
      grid.refuse("'in' must hold exactly its inputs and updated fields");
  }
  if constexpr (layout<Out>) {
    if (out.fields() != K::info.outputs) grid.refuse("'out' must hold exactly its outputs");
  }
  grid.take(std::apply([](const auto&... each) { return std::array{each.place()...}; }, fields),
            last_of_full_rank<Fields...>());
  if (const auto* part = option_among<box>(options...)) grid.limit(*part);
  if (const auto* part = option_among<interior>(options...)) grid.limit(*part);
  if (const auto* part = option_among<colour>(options...)) grid.limit(*part);
  // An empty sum is 0, and not -0.
  if (grid.is_empty()) return identity_of<K, double>() + 0;

  const launch_parameters defaults;
  const auto* given = option_among<launch_parameters>(options...);
  const launcher<Space, K> call{space, object, grid, given != nullptr ? *given : defaults};
  constexpr bool coloured = count_among<colour, Options...> > 0;
  constexpr bool whole = !coloured && boxes_among<Options...> == 0;
  using T = typename std::tuple_element_t<0, std::tuple<Fields...>>::element;
  if constexpr (whole && !needs_box<K> && std::is_floating_point_v<T> && layout<In> &&
                (std::is_same_v<In, Out> || views_in<Out> == 0)) {
    // Any layout of one field is a plain array, unless it has padding.
    using stored =
        std::conditional_t<read_count<K> == 1 && K::info.outputs <= 1 && unpadded<In>,
                           separate<T, rank, typename In::order, typename In::memory_space>, In>;
    if constexpr (layout<Out>) {
      return call.template on_layouts<stored, In>(store_of(in), store_of(out));
    } else {
      return call.template on_layouts<stored, In>(store_of(in), {});
    }
  } else {
    return call.template on_fields<rank, whole, coloured>(fields);
  }
}

template <class Space, class K, class In, class Out, class... Options>
auto launch_on_both([[maybe_unused]] const Space& given, const K& object, const In& in,
                    const Out& out, const Options&... options) {
  if constexpr (takes_arguments<K, In, Out, Options...>()) {
    const auto fields =
        std::tuple_cat(fields_of<read_count<K>>(in), fields_of<K::info.outputs>(out));
    const auto space = [&]<class First>(const First&) {
      if constexpr (std::is_same_v<Space, own_space> &&
                    requires { typename First::memory_space; }) {
        return typename First::memory_space::execution_space();
      } else {
        return given;
      }
    }(std::get<0>(fields));
    if constexpr (takes_fields<std::remove_const_t<decltype(space)>, K>(
                      static_cast<decltype(&fields)>(nullptr))) {
      [[maybe_unused]] const double result =
          launch_checked(space, object, in, out, fields, options...);
      if constexpr (reduces<K>) return result;
    } else {
      return 0.0;
    }
  } else {
    return 0.0;
  }
}

template <class Space, class K, class In, class... Rest>
auto launch_in(const Space& space, const K& object, const In& in, const Rest&... rest) {
  if constexpr (holds_fields<std::tuple_element_t<0, std::tuple<Rest..., refused>>>) {
    return launch_on_both(space, object, in, rest...);
  } else {
    return launch_on_both(space, object, in, views(), rest...);
  }
}

}  // namespace detail

/// `launch([space,] kernel, in, [out,] [box or interior,] [parameters,] [colour])` runs a
/// pointwise, stencil or column kernel. `in` holds its inputs and then its updated fields, and
/// `out` its outputs; each is a layout or `rafter::views`. Like `Kokkos::parallel_for` it may
/// return before the work is done; a kernel that reduces waits, and returns its result. Throws
/// std::invalid_argument if extents or numbers of fields do not match, or if a written field
/// overlaps another.
template <class First, class Second, class... Rest>
auto launch(const First& first, const Second& second, const Rest&... rest) {
  if constexpr (Kokkos::is_execution_space_v<First>) {
    return detail::launch_in(first, second, rest...);
  } else {
    return detail::launch_in(detail::own_space(), first, second, rest...);
  }
}

// Parameters in braces, as in `{{"block_y", 16}}`, have no type to deduce.
template <class A, class B>
auto launch(const A& a, const B& b, std::initializer_list<tuning_values::value_type> values) {
  return rafter::launch(a, b, launch_parameters(values));
}

template <class A, class B, class C>
auto launch(const A& a, const B& b, const C& c,
            std::initializer_list<tuning_values::value_type> values) {
  return rafter::launch(a, b, c, launch_parameters(values));
}

template <class A, class B, class C, class D>
auto launch(const A& a, const B& b, const C& c, const D& d,
            std::initializer_list<tuning_values::value_type> values) {
  return rafter::launch(a, b, c, d, launch_parameters(values));
}

template <class A, class B, class C, class D, class E>
auto launch(const A& a, const B& b, const C& c, const D& d, const E& e,
            std::initializer_list<tuning_values::value_type> values) {
  return rafter::launch(a, b, c, d, e, launch_parameters(values));
}

}  // namespace rafter
