#include <future>

#include "facespan/core/parallel.h"
#include "facespan/core/stop.h"
#include "facespan/core/testing.h"
#include "facespan/server/jobs.h"
#include "facespan/server/request.h"

namespace facespan {
namespace {

using server::Jobs;
using server::Request;

TEST(Request, APageIsCutToItsList) {
  const std::vector<int> list{1, 2, 3, 4};
  const auto page = [&](std::map<std::string, std::string> fields) {
    const std::span<const int> part = Request{std::move(fields)}.page().of(list);
    return std::vector(part.begin(), part.end());
  };
  EXPECT_EQ(page({}), list);
  EXPECT_EQ(page({{"offset", "1"}, {"limit", "2"}}), (std::vector{2, 3}));
  EXPECT_EQ(page({{"offset", "3"}, {"limit", "9"}}), std::vector{4});
  EXPECT_EQ(page({{"offset", "9"}}), std::vector<int>());
  for (const char* wrong : {"-1", "1.5", "1e99", "two", ""}) {
    EXPECT_THAT([&] { page({{"limit", wrong}}); }, FailsWith("not a whole number")) << wrong;
  }
}

TEST(Request, JsonThatCouldOverflowIsRefused) {
  EXPECT_EQ(Request{.body = R"({"faces": [1, 2]})"}.json()["faces"].size(), 2);
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  EXPECT_THAT([&] { Request{.body = deep}.json(); }, FailsWith("nested too deeply"));
  EXPECT_THAT([] { Request{.body = "[1e300]"}.json(); }, FailsWith("too large"));
}

Json ended(const Jobs& jobs) {
  while (jobs.status()["state"] == "running") std::this_thread::yield();
  return jobs.status();
}

TEST(Jobs, OneRunsAtATimeAndCanBeStopped) {
  Jobs jobs;
  jobs.start("scan", []() -> Json {
    while (true) throw_if_stopped();
  });
  EXPECT_THAT([&] { jobs.start("export", [] { return Json(); }); },
              FailsWith("the scan is still running"));
  jobs.stop();
  EXPECT_EQ(ended(jobs)["state"], "stopped");

  jobs.start("export", []() -> Json { throw InputError("no room"); });
  EXPECT_EQ(ended(jobs)["error"], "no room");
  EXPECT_EQ(jobs.status()["number"], 2);
}

TEST(Jobs, OneHearsNothingOfAnothersWork) {
  Jobs own;
  Jobs other;
  std::promise<void> done;
  own.start("scan", [&] {
    done.get_future().wait();
    return Json();
  });
  other.start("scan", [] {
    parallel_for(2, [](Index) { note("Ada has one photo"); });
    return Json();
  });
  EXPECT_EQ(ended(other)["note"], "Ada has one photo");
  note("Grace has none");
  done.set_value();
  EXPECT_FALSE(ended(own).contains("note"));
}

TEST(Jobs, ADiscardedOneKeepsNothingThatItFound) {
  Jobs jobs;
  jobs.start("evaluation", [] {
    note("Ada has one photo");
    return Json("Ada");
  });
  ASSERT_EQ(ended(jobs)["result"], "Ada");
  jobs.discard("evaluation");
  EXPECT_THAT(jobs.status().dump(), testing::Not(testing::HasSubstr("Ada")));
}

}  // namespace
}  // namespace facespan
