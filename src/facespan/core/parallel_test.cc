#include "facespan/core/parallel.h"

#include "facespan/core/error.h"
#include "facespan/core/testing.h"

namespace facespan {
namespace {

RC_GTEST_PROP(Parallel, AStreamKeepsTheOrderOfItsInput, (const std::vector<int>& input)) {
  std::vector<int> output;
  parallel_stream(
      std::ssize(input), [&](Index i) { return input[i]; },
      [&](Index /*i*/, int value) { output.push_back(value); });
  RC_ASSERT(output == input);
}

TEST(Parallel, AnErrorInALoopReachesTheCaller) {
  const auto fail_once = [](Index i) {
    if (i == 37) throw InputError("item {}", i);
  };
  EXPECT_THAT([&] { parallel_for(100, fail_once); }, FailsWith("item 37"));
}

}  // namespace
}  // namespace facespan
