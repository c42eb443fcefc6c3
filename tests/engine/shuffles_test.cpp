#include "rafter/benchmarks/engine/cpu/shuffles.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace rafter::testing {
namespace {

template <class T, int F, int N = 64 / sizeof(T)>
void expect_transposed() {
  T stored[F * N];
  std::iota(stored, stored + F * N, T{0});
  pack<T, N> fields[F], records[F];
  cpu::read_records<F>(stored, fields);
  cpu::make_records<F>(fields, records);
  for (int i = 0; i < F * N; ++i) {
    ASSERT_EQ(fields[i % F].lane(i / F), i) << F << " fields";
    ASSERT_EQ(records[i / N].lane(i % N), i) << F << " fields";
  }
}

TEST(Shuffles, RecordsOfAnyLengthAreTransposed) {
  []<int... F>(std::integer_sequence<int, F...>) {
    (expect_transposed<float, F>(), ...);
    (expect_transposed<double, F>(), ...);
  }(std::integer_sequence<int, 1, 2, 3, 4, 5, 6, 8, 16, 19>());
}

}  // namespace
}  // namespace rafter::testing
