#include "facespan/core/parallel.h"

#include <atomic>
#include <opencv2/core/utility.hpp>
#include <thread>

#include "facespan/core/error.h"
#include "facespan/core/stop.h"
#include "facespan/core/testing.h"

namespace facespan {
namespace {

TEST(Parallel, OpenCvKeepsToTheCallingThreadFromTheStart) {
  std::vector<std::thread::id> threads(64);
  cv::parallel_for_({0, 64}, [&](const cv::Range& range) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    for (int i = range.start; i < range.end; ++i) threads[i] = std::this_thread::get_id();
  });
  EXPECT_THAT(threads, testing::Each(std::this_thread::get_id()));
}

RC_GTEST_PROP(Parallel, AStreamKeepsTheOrderOfItsInput, (const std::vector<int>& input)) {
  std::vector<int> output;
  parallel_stream(
      std::ssize(input), [&](Index i) { return input[i]; },
      [&](Index /*i*/, int value) { output.push_back(value); });
  RC_ASSERT(output == input);
}

RC_GTEST_PROP(Parallel, AFlowKeepsTheOrderOfItsInput, (const std::vector<short>& input)) {
  auto next = input.begin();
  std::vector<short> output;
  parallel_flow([&] { return next == input.end() ? std::nullopt : std::optional<int>(*next++); },
                [](int& value) { value += 7; }, [&](int value) { output.push_back(value - 7); });
  RC_ASSERT(output == input);
}

TEST(Parallel, AFlowEndsWithItsFirstErrorAfterTakingAllBeforeIt) {
  int next = 0;
  int taken = 0;
  const auto read = [&] {
    if (next == 41) throw InputError("reading 41");
    return std::optional(next++);
  };
  const auto work = [](int item) {
    if (item >= 38) throw InputError("item {}", item);
  };
  EXPECT_THAT([&] { parallel_flow(read, work, [&](int) { ++taken; }); }, FailsWith("item 38"));
  EXPECT_EQ(taken, 38);

  next = taken = 0;
  EXPECT_THAT([&] { parallel_flow(read, [](int) {}, [&](int) { ++taken; }); },
              FailsWith("reading 41"));
  EXPECT_EQ(taken, 41);
}

TEST(Parallel, AnErrorInALoopReachesTheCaller) {
  const auto fail_once = [](Index i) {
    if (i == 37) throw InputError("item {}", i);
  };
  EXPECT_THAT([&] { parallel_for(100, fail_once); }, FailsWith("item 37"));
}

TEST(Parallel, AStopReachesNestedLoopsAndEndsWithItsScope) {
  std::stop_source source;
  std::atomic<int> done = 0;
  const auto work = [&](Index /*i*/) {
    if (++done == 10) source.request_stop();
  };
  {
    const StopScope scope(source.get_token());
    EXPECT_THROW(parallel_for(4, [&](Index) { parallel_for(100'000, work); }), Stopped);
  }
  EXPECT_LT(done, 100'000);
  EXPECT_NO_THROW(parallel_for(100, work));
}

}  // namespace
}  // namespace facespan
