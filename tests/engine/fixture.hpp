#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/catalogue.hpp"

namespace rafter::testing {

const catalogue& builtin();
/// A running back end's facts.
const machine& facts_of(const std::string& backend);
/// The host as if it were a GPU whose largest team is all its threads.
machine host_as_gpu();

problem problem_of(const variant& v, const std::vector<int64_t>& shape);
/// What is wrong with a variant at its default tuning.
std::optional<std::string> verify(const variant& v, const std::vector<int64_t>& shape);

/// Expects a variant to verify at awkward extents, then at seeded random extents, each with a
/// random pad, number of fields, block and halo, and at default and random tuning.
void expect_right_everywhere(const variant& v, const machine& device);

}  // namespace rafter::testing
