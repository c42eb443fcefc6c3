#pragma once

#include <memory>
#include <string>
#include <vector>

#include "rafter/benchmarks/core/backend.hpp"
#include "rafter/benchmarks/core/catalogue.hpp"
#include "rafter/benchmarks/core/result.hpp"
#include "rafter/benchmarks/ranks/ranks.hpp"

namespace rafter {

/// Kokkos, started, with some of its back ends. It must outlive every instance.
struct devices {
  devices(const catalogue& from, const start_options& options,
          const std::vector<std::string>& names, const ranks& world = ranks::alone());

  size_t index_of(const std::string& backend_name) const;

  std::unique_ptr<runtime> kokkos;
  std::vector<std::unique_ptr<backend>> backends;
  std::vector<platform> platforms;  ///< This rank's, without roofs.
};

}  // namespace rafter
