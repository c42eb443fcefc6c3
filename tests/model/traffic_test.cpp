// The traffic model against a simulated cache, fed by loops written here from the manual.
#include "rafter/model/traffic.hpp"

#include <list>
#include <set>
#include <unordered_map>

#include "examples.hpp"
#include "scratch.hpp"

namespace rafter::testing {
namespace {

/// Least recently used, write-back and write-allocate.
class simulated_cache {
 public:
  explicit simulated_cache(int64_t bytes) : capacity_(bytes / 64) {}

  void access(int64_t address, bool write) {
    const int64_t line = address / 64;
    if (const auto found = where_.find(line); found != where_.end()) {
      order_.splice(order_.begin(), order_, found->second);
    } else {
      order_.push_front({line, false});
      where_[line] = order_.begin();
      ++transfers_;
    }
    // A line that becomes dirty will be written back once.
    if (write && !std::exchange(order_.front().dirty, true)) ++transfers_;
    if (order_.size() > capacity_) {
      where_.erase(order_.back().line);
      order_.pop_back();
    }
  }

  void stream(int64_t bytes) { streamed_ += bytes; }
  double bytes() const { return 64.0 * transfers_ + streamed_; }

 private:
  struct entry {
    int64_t line;
    bool dirty;
  };
  size_t capacity_;
  std::list<entry> order_;
  std::unordered_map<int64_t, std::list<entry>::iterator> where_;
  int64_t transfers_ = 0, streamed_ = 0;
};

struct neighbour {
  int field, dx, dy, dz;
};

/// One thread, so that the order of accesses is known.
class simulation {
 public:
  simulation(const std::string& word, const axis_options& axes, int64_t cache_bytes,
             const std::vector<std::string>& settings = {})
      : machine_{.caches = {{1, 4 * KiB}, {2, cache_bytes}},
                 .memory_bytes = GiB,
                 .write_allocate = true,
                 .streaming_stores = true},
        task_(planned(word, axes, machine_, settings)),
        cache_(cache_bytes) {}

  void pointwise() {
    for (int64_t p = 0; p < task_.points(); ++p) pointwise(p);
  }

  void overlapping_blocks() {
    const auto& shape = task_.shape;
    const auto [block, halo] = task_.blocks;
    for (int64_t z = 0; z < shape[2]; ++z) {
      for (int64_t y0 = -halo; y0 + halo < shape[1]; y0 += block - 2 * halo) {
        for (int64_t x0 = -halo; x0 + halo < shape[0]; x0 += block - 2 * halo) {
          for (int64_t lane = 0; lane < block * block; ++lane) {
            const int64_t x = x0 + lane % block;
            const int64_t y = y0 + lane / block;
            if (x >= 0 && y >= 0 && x < shape[0] && y < shape[1])
              pointwise((z * shape[1] + y) * shape[0] + x);
          }
        }
      }
    }
  }

  void in_memory_order(const std::vector<neighbour>& reads) { sweep(reads, {}, task_.grid()); }

  void blocked(const std::vector<neighbour>& reads) {
    const auto [nx, ny, nz] = task_.grid();
    const int64_t width = task_.tuned(keys::block_x);
    const int64_t height = task_.tuned(keys::block_y);
    for (int64_t y = 0; y < ny; y += height) {
      for (int64_t x = 0; x < nx; x += width) sweep(reads, {x, y, 0}, {x + width, y + height, nz});
    }
  }

  double simulated() const { return cache_.bytes() / task_.points(); }
  double modelled() const { return task_.traversal->traffic(task_, machine_); }

 private:
  int64_t address(int64_t p, int field) const {
    const bool apart = task_.contiguous() || field >= task_.kernel.reads();
    const int64_t run = task_.run;
    const int64_t element = apart ? p : p / run * run * task_.stored_fields + field * run + p % run;
    return (apart ? (field + 1) * GiB : 0) + (task_.pad + element) * task_.element_bytes;
  }

  void write(int64_t p) {
    for (int f = task_.kernel.inputs; f < task_.kernel.fields(); ++f) {
      task_.tuned(keys::stream) != 0 ? cache_.stream(task_.element_bytes)
                                     : cache_.access(address(p, f), true);
    }
  }

  void pointwise(int64_t p) {
    for (int f = 0; f < task_.kernel.reads(); ++f) cache_.access(address(p, f), false);
    write(p);
  }

  void sweep(const std::vector<neighbour>& reads, std::array<int64_t, 3> begin,
             std::array<int64_t, 3> end) {
    const auto grid = task_.grid();
    const auto point = [&](int64_t x, int64_t y, int64_t z) {
      const auto inside = [&](int64_t c, int d) { return std::clamp<int64_t>(c, 0, grid[d] - 1); };
      return (inside(z, 2) * grid[1] + inside(y, 1)) * grid[0] + inside(x, 0);
    };
    for (int64_t z = begin[2]; z < std::min(end[2], grid[2]); ++z) {
      for (int64_t y = begin[1]; y < std::min(end[1], grid[1]); ++y) {
        for (int64_t x = begin[0]; x < std::min(end[0], grid[0]); ++x) {
          for (const auto& n : reads)
            cache_.access(address(point(x + n.dx, y + n.dy, z + n.dz), n.field), false);
          write(point(x, y, z));
        }
      }
    }
  }

  machine machine_;
  problem task_;
  simulated_cache cache_;
};

const std::vector<neighbour> star7_reads{{0, 0, 0, 0}, {0, -1, 0, 0}, {0, 1, 0, 0}, {0, 0, -1, 0},
                                         {0, 0, 1, 0}, {0, 0, 0, -1}, {0, 0, 0, 1}};
// In memory order, where a grid of rank 2 has no y.
const std::vector<neighbour> hotspot_reads{{0, 0, 0, 0},  {0, -1, 0, 0}, {0, 1, 0, 0},
                                           {0, 0, 0, -1}, {0, 0, 0, 1},  {1, 0, 0, 0}};

void expect_agreement(const simulation& s, double tolerance = 0.02) {
  EXPECT_NEAR(s.modelled() / s.simulated(), 1, tolerance)
      << s.modelled() << " against " << s.simulated();
}

TEST(Traffic, WriteAllocateAddsOneReadOfTheOutput) {
  const auto per_point = [](const char* impl, const machine& m) {
    const problem task = planned("stream/triad", {{"impl", impl}}, m);
    return task.traversal->traffic(task, m);
  };
  EXPECT_EQ(per_point("plain", example_cpu()), 32);
  EXPECT_EQ(per_point("tuned", example_cpu()), 24);
  EXPECT_EQ(per_point("plain", example_gpu()), 24);
}

TEST(Traffic, PartlyUsedLinesOfEveryLayout) {
  for (const auto* layout : {"field_last", "field_first", "field_inner", "aosoa"}) {
    for (const auto* fields : {"3", "8", "21", "32", "67"}) {
      for (const auto* pad : {"0", "15"}) {
        SCOPED_TRACE(::testing::Message() << layout << ' ' << fields << ' ' << pad);
        simulation s("fields/add3",
                     {{"layout", layout},
                      {"fields", fields},
                      {"pad", pad},
                      {"index", "linear"},
                      {"shape", "5x3x3x64"}},
                     8 * KiB);
        s.pointwise();
        expect_agreement(s);
      }
    }
  }
}

TEST(Traffic, PlanesAndRowsThatDoOrDoNotStayCached) {
  std::set<long> regimes;
  for (const int64_t cache : {2 * KiB, 32 * KiB, 512 * KiB}) {
    simulation s("stencil/star7", {{"impl", "mdrange"}, {"shape", "128x32x16"}}, cache);
    s.in_memory_order(star7_reads);
    SCOPED_TRACE(cache);
    expect_agreement(s);
    regimes.insert(std::lround(s.modelled()));
  }
  EXPECT_EQ(regimes.size(), 3);
}

TEST(Traffic, HalosOfTiles) {
  for (const auto& settings :
       std::vector<std::vector<std::string>>{{},
                                             {"block_x=128", "block_y=4"},
                                             {"block_x=32", "block_y=8", "stream=0"},
                                             {"block_x=128", "block_y=32"}}) {
    simulation s("stencil/star7", {{"impl", "blocked"}, {"shape", "128x32x24"}}, 32 * KiB,
                 settings);
    s.blocked(star7_reads);
    SCOPED_TRACE(::testing::PrintToString(settings));
    expect_agreement(s, 0.05);
  }
}

TEST(Traffic, InterleavedStencilFieldsShareTheirLines) {
  for (const auto* order : {"left", "right"}) {
    simulation s(
        "stencil/hotspot",
        {{"impl", "blocked"}, {"layout", "field_last"}, {"order", order}, {"shape", "160x160"}},
        64 * KiB);
    s.blocked(hotspot_reads);
    expect_agreement(s);
    EXPECT_NEAR(s.simulated(), 24, 0.5);
  }
}

TEST(Traffic, OverlappingBlocksFindTheirHalosCachedOrNot) {
  for (const int64_t cache : {16 * KiB, 256 * KiB}) {
    simulation s("blocked/r2w1",
                 {{"grid", "blk3d"}, {"block", "16"}, {"halo", "2"}, {"shape", "384x96x2"}}, cache);
    s.overlapping_blocks();
    expect_agreement(s);
  }
}

}  // namespace
}  // namespace rafter::testing
