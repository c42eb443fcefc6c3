#include "rafter/model/overlap.hpp"

#include "rafter/model/problem.hpp"

namespace rafter {

int64_t overlap::touched(int64_t extent) const {
  const int64_t count = blocks(extent);
  int64_t lanes = checked_product({count, block});
  for (int64_t g = 0; g < count && first(g) < 0; ++g) lanes += first(g);
  for (int64_t g = count - 1; g >= 0 && first(g) + block > extent; --g) {
    lanes -= first(g) + block - extent;
  }
  return lanes;
}

int64_t touched_points(const std::vector<int64_t>& shape, const overlap& blocks) {
  auto visits = shape;
  visits[0] = blocks.touched(shape[0]);
  if (shape.size() == 3) visits[1] = blocks.touched(shape[1]);
  return checked_product(visits);
}

}  // namespace rafter
