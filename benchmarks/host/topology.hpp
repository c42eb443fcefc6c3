#pragma once

#include <functional>
#include <optional>
#include <string>

#include "rafter/benchmarks/core/backend.hpp"

namespace rafter {

/// Whether the environment tells the OpenMP runtime where threads go.
bool user_chose_binding();

/// One thread for each performance core that the process may use, or none if the OpenMP runtime
/// binds them.
std::optional<int> default_threads(int node_ranks);

/// As text, which is equal for equal sets.
std::string allowed_cpus();
/// Keeps this process to one of so many equal parts of its cores, unless the user binds its
/// threads.
void confine_to_share(int part, int parts);

struct placed_host {
  machine facts;
  placement threads;
};

/// Calls its argument once on each of the back end's threads, with the thread's number.
using thread_runner = std::function<void(const std::function<void(int)>&)>;

/// Binds the threads, unless the user has chosen otherwise, and describes the cores that they use.
placed_host place_threads(int threads, const thread_runner& on_each_thread);

/// The cores that so many threads would use, without binding them.
machine describe_host(int threads);

/// Lets this thread use all the CPUs that the system allows, though a launcher bound it to fewer.
void lift_confinement();

}  // namespace rafter
