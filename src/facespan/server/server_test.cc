#include <future>

#include "facespan/core/parallel.h"
#include "facespan/core/stop.h"
#include "facespan/core/testing.h"
#include "facespan/server/broker.h"
#include "facespan/server/jobs.h"
#include "facespan/server/outbox.h"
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

TEST(Broker, AnAddressHasThePortOfItsSchemeAndMayHaveAPrefix) {
  const auto plain = server::Broker::at("mqtt://hub.local");
  EXPECT_EQ(std::tuple(plain.shown(), plain.prefix),
            std::tuple("mqtt://hub.local:1883", "facespan"));
  const auto full = server::Broker::at("MQTTS://ada:p%40ss:w@[::1]/home/faces/");
  EXPECT_EQ(std::tuple(full.shown(), full.user, full.password, full.prefix),
            std::tuple("mqtts://[::1]:8883", "ada", "p@ss:w", "home/faces"));
  for (const char* wrong : {"hub.local", "http://hub", "mqtt://", "mqtt://a:12/secret@hub",
                            "mqtt://a:12#secret@hub", "mqtt://hub:99999", "mqtt://a:%zz@hub"}) {
    EXPECT_THAT([&] { server::Broker::at(wrong); }, FailsWith("mqtt://HOST:PORT")) << wrong;
  }
  EXPECT_THAT([] { server::Broker::at("mqtt://hub/a+b"); }, FailsWith("begins each topic"));
}

RC_GTEST_PROP(Outbox, AFullOneKeepsTheLatestEssentialMessagesInOrder,
              (const std::vector<bool>& are_essential)) {
  using Kind = server::MqttMessage::Kind;
  constexpr std::size_t kCapacity = 5;
  server::Outbox outbox(kCapacity);
  std::vector<int> essential;
  for (int i = 0; i < std::ssize(are_essential); ++i) {
    outbox.add({"topic", std::to_string(i), are_essential[i] ? Kind::kEssential : Kind::kPassing});
    if (are_essential[i]) essential.push_back(i);
    if (i % 3 == 0) outbox.put_back(*outbox.take());
  }
  if (essential.size() > kCapacity) essential.erase(essential.begin(), essential.end() - kCapacity);

  std::vector<int> sent;
  while (const auto message = outbox.take()) sent.push_back(std::stoi(message->payload));
  RC_ASSERT(std::ranges::is_sorted(sent) && std::ranges::includes(sent, essential));
  RC_ASSERT(sent.size() == std::min(kCapacity, are_essential.size()));
  RC_ASSERT(std::ssize(sent) + outbox.dropped() == std::ssize(are_essential));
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
