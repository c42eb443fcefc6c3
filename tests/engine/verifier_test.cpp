#include <gmock/gmock.h>

#include <limits>

#include "engine/fixture.hpp"
#include "rafter/benchmarks/engine/runtime/families.hpp"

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

/// Its reference is off in the fourth digit of the small output, if `Wrong`.
template <bool Wrong>
struct two_scales {
  static constexpr kernel_info info{.name = "two_scales", .inputs = 1, .outputs = 2};

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    set<1>(p, 1e5 * get<0>(p));
    set<2>(p, 1e-6 * get<0>(p));
  }
  static double reference(const neighbours& at, int field) {
    return (field == 1 ? 1e5 : Wrong ? 1.001e-6 : 1e-6) * at(0);
  }
};

/// Rounding alone decides the branch. With `Clear`, the reference takes the wrong side of a plain
/// one.
template <bool Clear>
struct knife_edge {
  static constexpr kernel_info info{.name = "knife_edge", .inputs = 1, .outputs = 1};

  template <class Point>
  KOKKOS_FUNCTION static void apply(Point& p) {
    const auto x = get<0>(p);
    set<1>(p, select(x / 3 * 3 > x - (Clear ? 0.01 : 0), x, -x));
  }
  static double reference(const neighbours& at) { return -at(0); }
};

struct scaling {
  static constexpr kernel_info info{.name = "scaling", .updated = 1};
  double factor = 1;

  template <class Point>
  KOKKOS_FUNCTION void apply(Point& p) const {
    set<0>(p, factor * get<0>(p));
  }
};

/// With `Linear` it wrongly assumes that every layout counts its points as order left does.
template <bool Linear>
struct shift {
  static constexpr kernel_info info{
      .name = "shift", .inputs = 1, .outputs = 1, .rank = 2, .free_form = true};

  template <class Space, class Layout>
  static void run(const Space& /*host*/, const Layout& in, const Layout& out) {
    const int64_t nx = in.extents()[0];
    for (int64_t p = 0; p < nx * in.extents()[1]; ++p)
      (Linear ? out.linear(p, 0) : out({p % nx, p / nx}, 0)) = in({(p + 1) % nx, p / nx}, 0);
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
  static constexpr const traversal* kind = &traversals::loop;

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
      one, {"test", &stream_family, "plain", ""});
  return verify(one.front(), {100'003});
}

template <fault Fault>
std::optional<std::string> verify_difference() {
  using storage = arrays<host_target, float, 2>;
  std::vector<variant> one;
  add_variant<host_target, difference<Fault>, storage,
              plain_traversal<space, difference<Fault>, storage>>(
      one, {"test", &stencil_family, "mdrange", ""});
  return verify(one.front(), {37, 11});
}

template <class Kernel>
std::optional<std::string> mismatch() {
  const Kernel object;
  return audit_kernel<Kernel>(&object, 1).mismatch(Kernel::info);
}

float* output(const operands& args) { return static_cast<float*>(args.field[2].data); }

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

template <kernel K>
variant plain_loop(const K& object = {}) {
  using storage = arrays<host_target, float>;
  std::vector<variant> one;
  add_variant<host_target, K, storage, pointwise_loop<space, K, storage, indexing::linear>>(
      one, {"test", &stream_family, "plain", ""}, std::make_shared<K>(object));
  return one.front();
}

TEST(Verifier, HoldsEachOutputToItsOwnScale) {
  EXPECT_EQ(verify(plain_loop<two_scales<false>>(), {1000}), std::nullopt);
  EXPECT_THAT(verify(plain_loop<two_scales<true>>(), {1000}), Optional(HasSubstr("field 2")));
}

TEST(Verifier, ForgivesOnlyABranchThatRoundingDecides) {
  EXPECT_EQ(verify(plain_loop<knife_edge<false>>(), {1000}), std::nullopt);
  EXPECT_THAT(verify(plain_loop<knife_edge<true>>(), {1000}), Optional(HasSubstr("should be")));
}

TEST(Verifier, DataThatTurnsInfiniteOrSubnormalIsResetAndThenFails) {
  for (const double factor : {0x1p10, 0x1p-10}) {
    const variant v = plain_loop(scaling{factor});
    const auto data = v.make(problem_of(v, {100}), facts_of(v.backend));
    const auto call = [&](int times) {
      while (times-- > 0) data->run();
    };
    data->reset();
    call(12);
    EXPECT_FALSE(data->spoiled(true));
    call(1);
    EXPECT_TRUE(data->spoiled(true));
    data->prepare();
    call(12);
    EXPECT_FALSE(data->spoiled(true));
    call(1);
    EXPECT_THAT([&] { data->spoiled(true); },
                ::testing::ThrowsMessage<std::runtime_error>(
                    HasSubstr(factor > 1 ? "infinite" : "subnormal")));
  }
}

template <kernel K>
int free_form_failures() {
  catalogue all;
  detail::family_builder<host_target, K, float>(all, "test", &grid_family, {})
      .add_both_impls("plain");
  int failures = 0;
  for (const auto& v : all.variants) {
    const bool wrong = verify(v, {7, 5}).has_value();
    EXPECT_FALSE(wrong && v.outline.left) << v.layout;
    failures += wrong ? 1 : 0;
  }
  return failures;
}

TEST(Verifier, ComparesTheLayoutsOfAFreeFormKernelWithoutAReference) {
  EXPECT_EQ(free_form_failures<shift<false>>(), 0);
  EXPECT_EQ(free_form_failures<shift<true>>(), every_order ? 5 : 1);
}

TEST(Audit, CountsWhatAPointFunctionDoes) {
  const difference<fault::none> object;
  const audit seen = audit_kernel<difference<fault::none>>(&object, 1);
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
