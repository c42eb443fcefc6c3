#pragma once

#include <string>

#include "rafter/benchmarks/core/result.hpp"
#include "rafter/benchmarks/support/json_reader.hpp"

// These throw input_error.
namespace rafter {

inline constexpr int64_t max_result_bytes = GiB;

bool is_rafter_result(const json_node& json);

/// Measured or predicted, as to_json writes it.
run_result parse_result(input_file file);
run_result read_result(const std::string& path);

std::vector<int64_t> parse_extents(const json_node& shape);

/// The place of a row's back end among them.
size_t platform_of(const json_node& row, const std::vector<platform>& platforms);

/// One for each back end in a file's context, with its ranks combined.
std::vector<platform> parse_platforms(const json_node& context);

/// Format 1: Google Benchmark's JSON with rafter's fields added. docs/results.md describes it.
std::string to_json(const run_result& run);

}  // namespace rafter
