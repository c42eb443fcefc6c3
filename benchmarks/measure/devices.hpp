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

/// Moves the threads to the task's site, and makes its instance there, perhaps on the data of
/// `owner`.
std::unique_ptr<instance> make_at_site(const backend& device, const variant& source,
                                       const problem& task, const instance* owner = nullptr);

/// What is wrong with the result, or with where its pages lie.
std::optional<std::string> verify_at_site(const backend& device, instance& data, const site& where);

}  // namespace rafter
