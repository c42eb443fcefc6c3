#pragma once

#include "rafter/benchmarks/engine/kernel/kernel_check.hpp"
#include "rafter/benchmarks/engine/runtime/launch_plan.hpp"

// Names the first mistake in a call of `launch`. Each function is false if it found one, so that
// nothing else is compiled and no other error follows.
namespace rafter::detail {

template <class>
inline constexpr bool is_view_list = false;
template <class... Fields>
inline constexpr bool is_view_list<view_list<Fields...>> = true;

template <class X>
inline constexpr bool holds_fields = layout<X> || is_view_list<X>;

template <class... Options>
inline constexpr int boxes_among =
    (0 + ... + (std::is_same_v<Options, box> || std::is_same_v<Options, interior>));

template <class Wanted, class... Options>
inline constexpr int count_among = (0 + ... + std::is_same_v<Options, Wanted>);

#define RAFTER_REQUIRE(message, ...)        \
  if constexpr (!(__VA_ARGS__)) {           \
    static_assert(sizeof(K) == 0, message); \
    return false;                           \
  } else

/// -1 for a layout, whose number of fields is known only when it runs.
template <class X>
inline constexpr int views_in = -1;
template <class... Fields>
inline constexpr int views_in<view_list<Fields...>> = sizeof...(Fields);

template <class K, class In, class Out, class... Options>
constexpr bool takes_arguments() {
  constexpr int boxes = boxes_among<Options...>, colours = count_among<colour, Options...>,
                parameters = count_among<launch_parameters, Options...>;
  // clang-format off
  if constexpr (!declares_itself<K>()) return false; else
  RAFTER_REQUIRE("a free-form kernel is launched by its own run()", !K::info.free_form)
  RAFTER_REQUIRE("launch takes its fields as layouts, or as rafter::views(a, b, ...)",
                 holds_fields<In> && !(Kokkos::is_view_v<Options> || ...))
  RAFTER_REQUIRE("after its fields, launch takes at most one box or interior, one colour and one launch_parameters",
                 boxes <= 1 && colours <= 1 && parameters <= 1 && boxes + colours + parameters == sizeof...(Options))
  RAFTER_REQUIRE("the first views must be exactly the kernel's inputs and then its updated fields",
                 views_in<In> < 0 || views_in<In> == K::info.reads())
  RAFTER_REQUIRE("a kernel with outputs needs launch(kernel, in, out)", views_in<Out> != 0 || K::info.outputs == 0)
  RAFTER_REQUIRE("the second views must be exactly the kernel's outputs",
                 views_in<Out> < 0 || views_in<Out> == K::info.outputs)
  RAFTER_REQUIRE("a kernel with two colours needs rafter::colour{c} as a last argument",
                 K::info.colours == 1 || colours == 1)
  RAFTER_REQUIRE("a colour is for a pointwise kernel or a stencil of one step",
                 colours == 0 || (!K::info.column && K::info.steps == 1))
  RAFTER_REQUIRE("a kernel of several steps takes no box, since the ghost cells would not follow it",
                 boxes == 0 || K::info.steps == 1)
  return true;
  // clang-format on
}

/// -1 if there is none.
template <class... Fields>
constexpr int last_of_full_rank() {
  int last = -1, f = 0;
  ((last = Fields::lower ? last : f, ++f), ...);
  return last;
}

template <class... Fields>
constexpr int grid_rank() {
  return std::max({0, (Fields::lower ? 0 : Fields::rank)...});
}

template <kernel K, class... Fields>
constexpr bool writes_what_it_may() {
  int f = 0;
  return ((f++ < input_count<K> || Fields::writable) && ...);
}

template <kernel K, class... Fields>
constexpr bool steps_alike() {
  constexpr std::array kinds{std::tuple(sizeof(typename Fields::element),
                                        std::is_integral_v<typename Fields::element>, Fields::block,
                                        Fields::lower)...};
  return std::equal(kinds.begin(), kinds.begin() + evolving_count<K>,
                    kinds.begin() + read_count<K>);
}

template <class Space, kernel K, class... Fields>
constexpr bool takes_fields(const std::tuple<Fields...>* /*all*/) {
  // clang-format off
  if constexpr ((std::is_same_v<Fields, refused> || ...)) return false; else
  RAFTER_REQUIRE("a field's type must be float, double, or an integer of 32 or 64 bits",
                 (is_element<typename Fields::element> && ...))
  RAFTER_REQUIRE("an updated field or an output can be neither const nor of lower rank", writes_what_it_may<K, Fields...>())
  RAFTER_REQUIRE("the fields must have one rank; give an input of lower rank as rafter::along<D...>(view)",
                 ((Fields::lower || Fields::rank == grid_rank<Fields...>()) && ...))
  RAFTER_REQUIRE("the fields' rank must be info.rank, or from 1 to 4 for a pointwise kernel",
                 K::info.rank == 0 ? grid_rank<Fields...>() >= 1 && grid_rank<Fields...>() <= 4
                                   : grid_rank<Fields...>() == K::info.rank)
  RAFTER_REQUIRE("rafter::along names a dimension that the grid lacks", ((Fields::along >> grid_rank<Fields...>() == 0) && ...))
  RAFTER_REQUIRE("the execution space cannot reach a field's memory",
                 (Kokkos::SpaceAccessibility<Space, typename Fields::memory_space>::accessible && ...))
  RAFTER_REQUIRE("with several steps, output k must be of the same kind as input k", steps_alike<K, Fields...>())
  return true;
  // clang-format on
}

#undef RAFTER_REQUIRE

}  // namespace rafter::detail
