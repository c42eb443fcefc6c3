#include "rafter/benchmarks/ranks/ranks.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

#include "rafter/benchmarks/support/error.hpp"

#ifdef RAFTER_MPI
#include "rafter/benchmarks/ranks/mpi_transport.hpp"
#endif

namespace rafter {
namespace {
const ranks* in_mpi = nullptr;
}  // namespace

// A batch script's own variables do not count, since they are set where nothing was launched.
int launched_processes() {
  if (std::getenv("RAFTER_NO_MPI") != nullptr) return 1;
  for (const auto* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* count = std::getenv(name)) return std::max(1, std::atoi(count));
  }
  return std::getenv("PMIX_RANK") != nullptr || std::getenv("PALS_RANKID") != nullptr ? 0 : 1;
}

std::string host_name() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return host.data();
}

const ranks& ranks::alone() {
  static const ranks one;
  return one;
}

const ranks& ranks::joined() { return in_mpi != nullptr ? *in_mpi : alone(); }

void ranks::require_alone(const std::string& command) {
  if (launched_processes() > 1)
    throw input_error(command +
                      " runs as one process: start it without a launcher, or set RAFTER_NO_MPI=1");
}

void ranks::require_same(const std::string& work) const {
  const auto all = gather(std::to_string(std::hash<std::string>()(work)));
  together([&] {
    if (all[rank_] != all[0]) throw input_error("it was given other cases or options than rank 0");
  });
}

std::string ranks::name() const { return fmt::format("rank {} on {}", rank_, host_name()); }

std::optional<std::string> ranks::first_error(const std::optional<std::string>& own) const {
  if (size() == 1 || largest(own ? 1 : 0) == 0) return own;
  auto all = gather(own ? name() + ": " + own->substr(0, 1000) : "");
  std::erase(all, "");
  return all.front() +
         (all.size() > 1 ? fmt::format(" ({} of {} ranks failed)", all.size(), size()) : "");
}

void ranks::together(const std::function<void()>& action) const {
  if (size() == 1) return action();
  std::optional<std::string> error;
  try {
    action();
  } catch (const std::exception& failure) {
    error = failure.what();
  }
  if (const auto first = first_error(error)) throw shared_error(*first);
}

#ifdef RAFTER_MPI

void ranks::join(bool like_osu) {
  const int expected = launched_processes();
  if (expected == 1) return;
  int granted = 0;
  MPI_Init_thread(nullptr, nullptr, like_osu ? MPI_THREAD_SINGLE : MPI_THREAD_FUNNELED, &granted);
  started_ = true;
  in_mpi = this;
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  if (count == 1 && expected > 1)
    throw input_error(fmt::format(
        "the launcher started {} processes, but MPI did not connect them: use the launcher of "
        "the MPI that rafter was built with",
        expected));
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node);
  int lowest = rank_;
  MPI_Bcast(&lowest, 1, MPI_INT, 0, node);
  MPI_Comm_free(&node);
  nodes_.resize(count);
  MPI_Allgather(&lowest, 1, MPI_INT, nodes_.data(), 1, MPI_INT, MPI_COMM_WORLD);
}

ranks::~ranks() {
  // A launcher kills all ranks when one fails, so none may end before rank 0 has written.
  barrier();
  if (!started_) return;
  MPI_Finalize();
  in_mpi = nullptr;
}

void ranks::barrier() const {
  if (started_) MPI_Barrier(MPI_COMM_WORLD);
}

double ranks::largest(double value) const {
  if (started_) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

std::vector<std::string> ranks::gather_bytes(const void* data, size_t bytes) const {
  if (!started_) return {std::string(static_cast<const char*>(data), bytes)};
  const auto own = static_cast<int>(bytes);
  std::vector<int> counts(size());
  MPI_Allgather(&own, 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::vector<int> starts(size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  std::string all(starts.back(), '\0');
  MPI_Allgatherv(data, own, MPI_CHAR, all.data(), counts.data(), starts.data(), MPI_CHAR,
                 MPI_COMM_WORLD);
  std::vector<std::string> parts(size());
  for (size_t r = 0; r < parts.size(); ++r) parts[r] = all.substr(starts[r], counts[r]);
  return parts;
}

void ranks::abort(int status) const {
  if (size() > 1) MPI_Abort(MPI_COMM_WORLD, status);
}

void ranks::transfer(int partner, bool sending, char* data, int64_t bytes, int count) const {
  std::vector<MPI_Request> requests(count);
  const auto length = static_cast<int>(bytes);
  for (int i = 0; i < count; ++i) {
    sending
        ? MPI_Isend(data + i * bytes, length, MPI_BYTE, partner, i, MPI_COMM_WORLD, &requests[i])
        : MPI_Irecv(data + i * bytes, length, MPI_BYTE, partner, i, MPI_COMM_WORLD, &requests[i]);
  }
  MPI_Waitall(count, requests.data(), MPI_STATUSES_IGNORE);
}

void ranks::ping_pong(int partner, bool begins, std::span<char> data, int count) const {
  const auto bytes = static_cast<int>(data.size());
  for (int i = 0; i < count; ++i) {
    if (begins) MPI_Send(data.data(), bytes, MPI_BYTE, partner, 0, MPI_COMM_WORLD);
    MPI_Recv(data.data(), bytes, MPI_BYTE, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (!begins) MPI_Send(data.data(), bytes, MPI_BYTE, partner, 0, MPI_COMM_WORLD);
  }
}

void ranks::sum(std::span<const float> own, std::span<float> sums) const {
  if (!started_) std::ranges::copy(own, sums.begin());
  if (started_)
    MPI_Allreduce(own.data(), sums.data(), static_cast<int>(own.size()), MPI_FLOAT, MPI_SUM,
                  MPI_COMM_WORLD);
}

std::unique_ptr<transport> ranks::messages() const {
  // rafter's other messages are all collective, or belong to another command.
  return size() > 1 ? std::make_unique<mpi_transport>(MPI_COMM_WORLD, false) : nullptr;
}

#else

void ranks::join(bool /*like_osu*/) {
  if (launched_processes() > 1)
    throw input_error(
        "a launcher started several processes, but this rafter was built without MPI; set "
        "RAFTER_NO_MPI=1 to run each alone");
}

ranks::~ranks() = default;
void ranks::barrier() const {}
double ranks::largest(double value) const { return value; }
std::vector<std::string> ranks::gather_bytes(const void* data, size_t bytes) const {
  return {std::string(static_cast<const char*>(data), bytes)};
}
void ranks::abort(int /*status*/) const {}
void ranks::transfer(int /*partner*/, bool /*sending*/, char* /*data*/, int64_t /*bytes*/,
                     int /*count*/) const {
  throw input_error("this rafter was built without MPI");
}
void ranks::ping_pong(int /*partner*/, bool /*begins*/, std::span<char> /*data*/,
                      int /*count*/) const {
  throw input_error("this rafter was built without MPI");
}
void ranks::sum(std::span<const float> own, std::span<float> sums) const {
  std::ranges::copy(own, sums.begin());
}
std::unique_ptr<transport> ranks::messages() const { return nullptr; }

#endif

}  // namespace rafter
