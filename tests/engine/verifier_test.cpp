#include <gmock/gmock.h>

#include <limits>

#include "engine/fixture.hpp"
#include "rafter/benchmarks/engine/families.hpp"

namespace rafter::testing {

enum class fault { none, exchanged, shifted, flops, unread, radius };

/// out = a(x + 1) - 2 b, with something wrong.
template <fault Fault>
struct difference {
  static constexpr kernel_info info{.name = "difference",
                                    .inputs = 2,
                                    .outputs = 1,
                                    .rank = 2,
                                    .radius = Fault == fault::radius ? 2 : 1,
                                    .flops = Fault == fault::flops ? 3 : 2};

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    constexpr int a = Fault == fault::exchanged ? 1 : 0;
    constexpr int b = Fault == fault::unread ? a : 1 - a;
    constexpr int dx = Fault == fault::shifted ? -1 : 1;
    set<2>(p, get<a, dx>(p) - 2 * get<b>(p));
  }
  static double reference(const neighbours& at) { return at(0, 1) - 2 * at(1); }
};

struct product_sum {
  static constexpr kernel_info info{
      .name = "product", .inputs = 2, .outputs = 1, .sum = true, .flops = 2};

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    const auto product = get<0>(p) * get<1>(p);
    set<2>(p, product);
    add_to_sum(p, product);
  }
};

namespace {

using ::testing::HasSubstr;
using ::testing::Optional;
using space = host_target::space;

void (*sabotage)(const operands&) = nullptr;
bool launches = true;

/// A right traversal, which can be skipped or have its results spoilt.
struct spoilt {
  static constexpr traversal_kind kind = traversal_kind::loop;

  static void launch(const space& on, const operands& args) {
    if (launches)
      pointwise_loop<space, product_sum, arrays<host_target, float>, indexing::linear>::launch(
          on, args);
    if (sabotage != nullptr) sabotage(args);
  }
};

std::optional<std::string> verify_spoilt(void (*spoil)(const operands&), bool launch = true) {
  sabotage = spoil;
  launches = launch;
  std::vector<variant> one;
  add_variant<host_target, product_sum, arrays<host_target, float>, spoilt>(
      one, {"test", family_kind::stream, "plain", ""});
  return verify(one.front(), {100'003});
}

template <fault Fault>
std::optional<std::string> verify_difference() {
  using storage = arrays<host_target, float, 2>;
  std::vector<variant> one;
  add_variant<host_target, difference<Fault>, storage,
              stencil_mdrange<space, difference<Fault>, storage>>(
      one, {"test", family_kind::stencil, "mdrange", ""});
  return verify(one.front(), {37, 11});
}

template <class Kernel>
std::optional<std::string> mismatch() {
  return audit_kernel<Kernel>().mismatch(Kernel::info);
}

float* output(const operands& args) { return static_cast<float*>(args.field[2]); }

TEST(Verifier, PassesWhatIsRight) {
  EXPECT_EQ(verify_spoilt(nullptr), std::nullopt);
  EXPECT_EQ(verify_difference<fault::none>(), std::nullopt);
}

TEST(Verifier, FailsAnEmptyKernel) {
  EXPECT_THAT(verify_spoilt(nullptr, false), Optional(HasSubstr("nan")));
}

TEST(Verifier, FailsExchangedFields) {
  EXPECT_THAT(verify_difference<fault::exchanged>(), Optional(HasSubstr("should be")));
}

TEST(Verifier, FailsAShiftedStencil) {
  EXPECT_THAT(verify_difference<fault::shifted>(), Optional(HasSubstr("should be")));
}

TEST(Verifier, FailsOneNaNOrInfinityWhereverItIs) {
  using limits = std::numeric_limits<float>;
  EXPECT_THAT(verify_spoilt([](const operands& a) { output(a)[0] = limits::quiet_NaN(); }),
              Optional(HasSubstr("point 0 is nan")));
  EXPECT_THAT(verify_spoilt([](const operands& a) { output(a)[100'002] = limits::quiet_NaN(); }),
              Optional(HasSubstr("point 100002 is nan")));
  EXPECT_THAT(verify_spoilt([](const operands& a) { output(a)[777] = limits::infinity(); }),
              Optional(HasSubstr("point 777 is inf")));
}

TEST(Verifier, FailsOneElementThatIsOffInTheSixthDigit) {
  EXPECT_THAT(verify_spoilt([](const operands& a) { output(a)[50'000] += 1e-5F; }),
              Optional(HasSubstr("point 50000")));
}

TEST(Verifier, FailsASumThatIsZeroOrLacksATerm) {
  EXPECT_THAT(verify_spoilt([](const operands& a) { *a.sum = 0; }),
              Optional(HasSubstr("the sum is 0")));
  EXPECT_THAT(verify_spoilt([](const operands& a) { *a.sum -= output(a)[5]; }),
              Optional(HasSubstr("the sum is")));
}

TEST(Audit, CountsWhatAPointFunctionDoes) {
  const audit seen = audit_kernel<difference<fault::none>>();
  EXPECT_THAT(std::vector(seen.read, seen.read + 3), ::testing::ElementsAre(true, true, false));
  EXPECT_THAT(std::vector(seen.written, seen.written + 3),
              ::testing::ElementsAre(false, false, true));
  EXPECT_EQ(seen.flops, 2);
  EXPECT_EQ(seen.reaches(difference<fault::none>::info, true)[0].high, (memory_offset{1, 0, 0}));
  EXPECT_EQ(seen.reaches(difference<fault::none>::info, false)[0].high, (memory_offset{0, 0, 1}));
}

TEST(Audit, NamesAWrongDeclaration) {
  EXPECT_THAT(mismatch<difference<fault::unread>>(),
              Optional(HasSubstr("field 1 is declared, but never read")));
  EXPECT_THAT(mismatch<difference<fault::radius>>(), Optional(HasSubstr("the radius is 1")));
  EXPECT_THAT(verify_difference<fault::flops>(),
              Optional(HasSubstr("takes 2 flops, but declares 3")));
}

}  // namespace
}  // namespace rafter::testing
