#pragma once

#include <mpi.h>
#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "rafter/benchmarks/ranks/transport.hpp"

namespace rafter {

/// Header-only, so that an application compiles it against its own MPI.
class mpi_transport final : public transport {
 public:
  /// If `duplicate`, which all ranks must then ask together, no other message can match its own.
  mpi_transport(MPI_Comm communicator, bool duplicate) : comm_(communicator), owned_(duplicate) {
    if (duplicate) MPI_Comm_dup(communicator, &comm_);
  }
  mpi_transport(const mpi_transport&) = delete;
  mpi_transport& operator=(const mpi_transport&) = delete;

  ~mpi_transport() override {
    int ended = 0;
    MPI_Finalized(&ended);
    if (owned_ && ended == 0) MPI_Comm_free(&comm_);
  }

  bool takes_memory_of([[maybe_unused]] std::string_view backend) const override {
#ifdef OPEN_MPI
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
    if (backend == "Cuda") return MPIX_Query_cuda_support() != 0;
#endif
#if defined(MPIX_ROCM_AWARE_SUPPORT) && MPIX_ROCM_AWARE_SUPPORT
    if (backend == "HIP") return MPIX_Query_rocm_support() != 0;
#endif
    return false;
#else
    // What Cray's MPICH is told.
    const char* enabled = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
    return enabled != nullptr && enabled == std::string_view("1");
#endif
  }

  void start_receive(int peer, int tag, char* data, std::int64_t bytes) override {
    for (std::int64_t at = 0; at == 0 || at < bytes; at += piece)
      MPI_Irecv(data + at, static_cast<int>(std::min(piece, bytes - at)), MPI_BYTE, peer, tag,
                comm_, &requests_.emplace_back());
  }

  void start_send(int peer, int tag, const char* data, std::int64_t bytes) override {
    for (std::int64_t at = 0; at == 0 || at < bytes; at += piece)
      MPI_Isend(data + at, static_cast<int>(std::min(piece, bytes - at)), MPI_BYTE, peer, tag,
                comm_, &requests_.emplace_back());
  }

  void wait() override {
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    requests_.clear();
  }

 private:
  /// MPI counts in an int.
  static constexpr std::int64_t piece = std::int64_t{1} << 30;

  MPI_Comm comm_;
  bool owned_;
  std::vector<MPI_Request> requests_;
};

}  // namespace rafter
