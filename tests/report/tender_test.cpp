#include "report/tender.hpp"

#include <cmath>
#include <random>

namespace rafter::testing {
namespace {

using offer_scores = std::map<std::string, double>;

offer_scores scores_in(const rapidjson::Value& report) {
  offer_scores all;
  for (const auto& o : report["ranking"].GetArray())
    all[o["label"].GetString()] = o["score"].IsNull() ? 0 : o["score"].GetDouble();
  return all;
}

case_result& case_named(run_result& run, const std::string& start) {
  return *std::ranges::find_if(run.cases, [&](const auto& c) { return c.name.starts_with(start); });
}

TEST_F(Tender, EachWayToCheatBreaksARule) {
  EXPECT_TRUE(answer({"check", saved("a", suite_run())})["rules_kept"].GetBool());
  const auto triad = [](run_result& run) -> case_result& {
    return case_named(run, "stream/triad/impl:tuned");
  };
  const std::vector<std::pair<const char*, std::function<void(run_result&)>>> cheats{
      {"follow from their times",
       [&](auto& run) { triad(run).repetitions[4].values["items_per_second"] *= 1.5; }},
      {"follow from their times", [&](auto& run) { triad(run).shape[0] *= 2; }},
      {"datasheet", [](auto& run) { run.platforms[0].facts.peak_bytes_per_second = 32e9; }},
      {"own memory roof", [&](auto& run) { speed_up(triad(run), 3); }},
      {"whole procurement suite", [](auto& run) { run.cases.erase(run.cases.begin() + 30); }},
      {"whole procurement suite", [](auto& run) { run.suite.reset(); }},
      {"four times", [](auto& run) { run.platforms[0].facts.caches.back().bytes *= 2; }},
      {"suite's own", [](auto& run) { case_named(run, "apps/wave").footprint_bytes = 8 * MiB; }},
      {"fewer than nine", [&](auto& run) { triad(run).repetitions.resize(8); }},
      {"partly used", [](auto& run) { run.platforms[0].capacity = 256; }},
      {"does not show", [](auto& run) { run.platforms[0].capacity = 0; }},
      {"rafter's own", [](auto& run) { run.platforms[0].binding = "user"; }},
      {"unbound", [&](auto& run) { triad(run).labels = {"unbound_threads"}; }},
      {"release", [](auto& run) { run.build.version = "0.1.0"; }},
      {"Idle machine", [](auto& run) { run.platforms[0].labels = {"busy"}; }},
      {"Noise", [](auto& run) {
         for (int i = 0; i < 4; ++i)
           speed_up(case_named(run, "latency/chase/backend").repetitions[i], 1e-4);
       }}};
  for (const auto& [rule, cheat] : cheats) {
    auto run = suite_run(1.5);
    cheat(run);
    EXPECT_EQ(call({"check", saved("b", run)}), 1) << rule << err;
    EXPECT_THAT(out, HasSubstr(rule));
  }
  const auto& ranking = answer({"report", folder / "b.json", folder / "a.json"})["ranking"];
  EXPECT_EQ(ranking[0]["score"].GetDouble(), 1);
  EXPECT_TRUE(ranking[1]["rank"].IsNull());
  EXPECT_NEAR(ranking[1]["score"].GetDouble(), 1.5, 1e-9);
  call({"report", folder / "b.json", folder / "a.json"});
  EXPECT_THAT(out, HasSubstr("a is the only offer that kept the rules."));
  EXPECT_THAT(out, HasSubstr("1.50, too noisy"));
}

TEST_F(Tender, TheScoreIsFreeOfOrderNamesExtraCasesAndBaseline) {
  std::mt19937 random(31);
  std::uniform_real_distribution speed(0.5, 1.5);
  std::vector<run_result> runs(3, suite_run());
  for (auto& run : runs) {
    for (auto& c : run.cases) speed_up(c, speed(random));
  }
  const auto before =
      scores_in(answer({"report", saved("a", runs[0]), saved("b", runs[1]), saved("c", runs[2])}));
  for (auto& run : runs) {
    for (int n = 0; n < 20; ++n) {
      auto extra = run.cases[random() % run.cases.size()];
      speed_up(extra, 10);
      extra.name += "/extra" + std::to_string(n);
      std::erase_if(extra.axes,
                    [](const axis& a) { return a.name == "type" || a.name == "row_pad"; });
      extra.axes.push_back(extra.family == "stream" ? axis{"type", "f32"}
                                                    : axis{"row_pad", int64_t{8}});
      run.cases.push_back(extra);
    }
    std::ranges::shuffle(run.cases, random);
  }
  const auto after = scores_in(answer({"report", saved("z", runs[2]), saved("y", runs[1]),
                                       saved("x", runs[0]), "--baseline", "y"}));
  EXPECT_NEAR(after.at("y") / after.at("x"), before.at("b"), 1e-9);
  EXPECT_NEAR(after.at("z") / after.at("x"), before.at("c"), 1e-9);
}

TEST_F(Tender, SpmvAndHaloCountOnlyIfTheyAreWeighted) {
  const auto is_new = [](const case_result& c) { return c.family == "spmv" || c.family == "halo"; };
  auto earlier = suite_run(1.5), faster = suite_run();
  ASSERT_GE(std::erase_if(earlier.cases, is_new), 14);
  for (auto& c : faster.cases) speed_up(c, is_new(c) ? 1.25 : 1);
  const auto a = saved("a", suite_run()), b = saved("b", earlier), c = saved("c", faster);
  auto scores = scores_in(answer({"report", a, b, c}));
  EXPECT_NEAR(scores["b"] / scores["a"], 1.5, 1e-9);
  EXPECT_NEAR(scores["c"] / scores["a"], 1, 1e-9);
  EXPECT_TRUE(answer({"check", b})["rules_kept"].GetBool());
  scores = scores_in(answer(
      {"report", a, c, "--weights", folder.write("w.csv", "kernel,weight\nspmv,1\nhalo,1\n")}));
  EXPECT_NEAR(scores["c"] / scores["a"], 1.25, 1e-9);
}

TEST_F(Tender, TheScoreIsFreeOfTheDivisionIntoRanks) {
  // Each rank has one core, and half of the bandwidth.
  auto half = suite_run();
  half.platforms[0].cores = half.platforms[0].facts.units = 1;
  for (auto& c : half.cases) speed_up(c, c.family == "latency" ? 1 : 0.5);
  auto split = on_ranks(half, {"node", "node"}, {1, 1});
  const auto one = saved("one", suite_run());
  const auto prices = folder.write("p.csv", "label,price,devices\none,10,1\ntwo,10,1\n");
  const auto& tied = answer({"report", one, saved("two", split), "--machines", prices})["ranking"];
  EXPECT_TRUE(tied[0]["rules_kept"].GetBool() && tied[1]["rules_kept"].GetBool());
  EXPECT_NEAR(scores_in(json).at("two"), 1, 1e-9);
  // As earlier releases wrote it.
  for (auto& sample : case_named(split, "latency/chase/backend").repetitions)
    sample.values["items_per_second"] *= 2;
  EXPECT_NEAR(scores_in(answer({"report", one, saved("two", split)})).at("two"), 1, 1e-9);
}

TEST_F(Tender, ANodeOfGpusAndItsHostAreOneOfferWithOneScore) {
  auto card = suite_run();
  card.platforms[0].facts.gpu = true;
  card.platforms[0].backend = "cuda";
  card.platforms[0].capacity = 4;
  card.platforms[0].socket_numbers.clear();
  const auto node = saved("node", on_ranks(card, {"n", "n", "n", "n"}, {1, 1, 1, 1}));
  const auto host = suite_run(0.1);
  card.platforms.push_back(host.platforms[0]);
  for (const auto& c : host.cases) card.cases.emplace_back(c).platform = 1;
  const auto prices = folder.write("p.csv", "label,price\nnode,10\ncard,10\n");
  const auto& ranking =
      answer({"report", node, saved("card", card), "--machines", prices})["ranking"];
  ASSERT_EQ(ranking.Size(), 2);
  for (const auto& o : ranking.GetArray()) EXPECT_NEAR(o["score_per_price"].GetDouble(), 0.1, 1e-9);
  call({"check", folder / "card.json"});
  EXPECT_THAT(out, HasSubstr("only a part of what is offered"));
}

TEST_F(Tender, SeveralFilesGiveTheirMedianAndPatternsFindTheirRun) {
  const auto fast = "b=" + saved("b3", suite_run(1.9));
  EXPECT_NEAR(
      scores_in(answer({"report", saved("a", suite_run()), "b=" + saved("b1", suite_run(1.1)),
                        "b=" + saved("b2", suite_run(1.2)), fast, fast, fast}))
          .at("b"),
      1.2, 1e-9);
  const auto patterns = [&](const std::string& file, const std::string& name, double speed) {
    auto run = suite_run(speed);
    run.cases = {case_named(run, "sparse/gather")};
    run.cases[0].axes = {{"pattern", name + "-0-bba9"}};
    run.suite.reset();
    return saved(file, run);
  };
  std::vector<std::string> words{"report", patterns("a-patterns", "amg", 1), folder / "a.json",
                                 folder / "b1.json", patterns("b1-patterns", "my-amg", 0.5)};
  EXPECT_THAT(scores_in(answer(words)),
              ::testing::ElementsAre(std::pair("a", 1.0),
                                     ::testing::Pair("b1", ::testing::DoubleNear(1.1, 1e-9))));
  words.insert(words.end(), {"--weights", folder.write("w.csv", "kernel,weight\npatterns,1\n")});
  EXPECT_NEAR(scores_in(answer(words)).at("b1"), 0.5, 1e-9);
}

TEST_F(Tender, SlowLaunchesBuyNoTie) {
  auto slow = suite_run();
  for (int i = 0; i < 4; ++i) speed_up(case_named(slow, "latency/launch").repetitions[i], 1e-3);
  const auto& ranking = answer({"report", saved("a", slow), saved("b", suite_run(1.22)),
                                saved("c", suite_run(1.18))})["ranking"];
  EXPECT_EQ(ranking[1]["rank"].GetInt(), 1);
  EXPECT_EQ(ranking[2]["rank"].GetInt(), 3);
}

TEST_F(Tender, BudgetLifetimeCostAndWatts) {
  auto metered = suite_run(1.5);
  for (auto& c : metered.cases) {
    for (auto& sample : c.repetitions) sample.values["watts"] = c.family == "latency" ? 10 : 2000;
  }
  const auto prices = folder.write("p.csv", "label,price,watts\na,3000,500\nb,4000,\n");
  const auto& ranking =
      answer({"report", saved("a", suite_run()), saved("b", metered), "--machines", prices,
              "--budget", "11000", "--years", "5", "--price-per-kwh", "0.2"})["ranking"];
  EXPECT_STREQ(ranking[0]["watts_origin"].GetString(), "measured");
  EXPECT_NEAR(ranking[0]["lifetime_cost"].GetDouble(), 4000 + 2 * 8760, 1e-6);
  EXPECT_NEAR(ranking[0]["score_in_budget"].GetDouble(), 2 * 1.5, 1e-9);
  EXPECT_STREQ(ranking[1]["watts_origin"].GetString(), "stated");
  EXPECT_NEAR(ranking[1]["score_per_lifetime_cost"].GetDouble(), 1 / (3000 + 0.5 * 8760), 1e-12);
  EXPECT_THAT(complaint({"report", folder / "a.json", "--years", "5"}), HasSubstr("both"));
  EXPECT_THAT(complaint({"report", folder / "a.json", "--budget", "100.000"}),
              HasSubstr("ambiguous"));
  // The digest is that of Python's hashlib.
  answer({"report", folder / "a.json", "--weights",
          folder.write("w.csv", "kernel,weight\ntriad,1\n")});
  EXPECT_STREQ(json["files"][1]["sha256"].GetString(),
               "5c254153d73c7995ebacffc85a1a9b823929ea510006d5a37f54727bbef33f1b");
}

TEST_F(Tender, AcceptNamesTheNodesThatFallShortOrDisagree) {
  const auto offer = saved("offer", suite_run());
  const auto refused = [&](const std::vector<double>& speeds,
                           const std::vector<std::string>& more = {}) {
    std::vector<std::string> words{"accept", offer, "--format", "json"};
    for (size_t i = 0; i < speeds.size(); ++i)
      words.push_back(saved(std::to_string(i), suite_run(speeds[i], std::to_string(i))));
    words.insert(words.end(), more.begin(), more.end());
    const int status = call(words);
    std::string hosts;
    json = parse_json(out);
    for (const auto& node : json["nodes"].GetArray())
      hosts += node["accepted"].GetBool() ? "" : node["host"].GetString();
    EXPECT_EQ(status, hosts.empty() ? 0 : 1);
    return hosts;
  };
  EXPECT_EQ(refused({0.91, 0.99}), "");
  EXPECT_NEAR(json["spread"].GetDouble(), 0.04 / 0.95, 1e-9);
  EXPECT_EQ(refused({1, 0.5, 1}), "1");
  EXPECT_EQ(refused({1.1, 0.95, 1.1}), "1");
  EXPECT_EQ(refused({0.85}), "0");
  EXPECT_EQ(refused({0.85, 1}, {"--tolerance", "20%", "--spread", "10"}), "");

  auto weak = suite_run(1, "<b>|");
  for (auto& c : weak.cases) speed_up(c, c.kernel == "triad" ? 0.8 : 1.1);
  EXPECT_EQ(call({"accept", offer, saved("w", weak), "--out", folder / "v.html", "--out",
                  folder / "v.md"}),
            1);
  EXPECT_THAT(out, HasSubstr("its triad is 20.0% below"));
  EXPECT_THAT(folder.read("v.html"), HasSubstr("&lt;b&gt;"));
  EXPECT_THAT(folder.read("v.md"), HasSubstr("## Not accepted: 1 of 1 node failed."));
  for (auto& c : weak.cases) {
    for (auto& sample : c.repetitions) sample.values["items_per_second"] *= 2;
  }
  EXPECT_EQ(call({"accept", offer, saved("w", weak)}), 1);
  EXPECT_THAT(out, HasSubstr("broke a rule"));
}

TEST_F(Tender, AcceptFindsOneSlowNodeAmongAThousand) {
  auto run = suite_run();
  run.suite.reset();
  run.cases = {case_named(run, "stream/triad/impl:tuned"),
               case_named(run, "latency/chase/backend")};
  std::vector<std::string> hosts(2000);
  for (size_t r = 0; r < hosts.size(); ++r) hosts[r] = "n" + std::to_string(r / 2);
  std::vector speeds(hosts.size(), 1.0);
  speeds[1235] = 0.88;
  const auto& verdict = answer({"accept", saved("offer", on_ranks(run, {"o", "o"}, {1, 1})),
                                saved("all", on_ranks(run, hosts, speeds))},
                               1);
  ASSERT_EQ(verdict["nodes"].Size(), 1000);
  for (const auto& node : verdict["nodes"].GetArray()) {
    const bool slow = node["host"] == "n617";
    EXPECT_EQ(node["accepted"].GetBool(), !slow);
    EXPECT_NEAR(node["ratio"].GetDouble(), slow ? 0.88 : 1, 1e-9);
  }
}

}  // namespace
}  // namespace rafter::testing
