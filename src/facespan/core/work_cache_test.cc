#include "facespan/core/work_cache.h"

#include <thread>

#include "facespan/core/testing.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

TEST(WorkCache, KeepsValuesForItsOwnerAloneUntilCleared) {
  const ScratchFolder folder;
  const WorkCache cache(folder / "work", 1'000'000);
  cache.keep("key", "value");
  EXPECT_EQ(cache.find("key"), "value");
  EXPECT_EQ(cache.find("other"), std::nullopt);
  EXPECT_EQ(fs::status(folder / "work").permissions(), fs::perms::owner_all);
  cache.clear();
  EXPECT_EQ(cache.find("key"), std::nullopt);
}

TEST(WorkCache, IsClearedWhileAnotherWrites) {
  const ScratchFolder folder;
  const WorkCache cache(folder / "work", 10'000'000);
  const std::jthread writer([&](const std::stop_token& stop) {
    const WorkCache same(folder / "work", 100'000);
    for (int i = 0; !stop.stop_requested(); ++i) same.keep(std::to_string(i), "value");
  });
  for (int i = 0; i < 200; ++i) {
    cache.keep("key", "value");
    cache.clear();
    ASSERT_EQ(cache.find("key"), std::nullopt);
  }
}

TEST(WorkCache, StaysWithinItsLimitAndKeepsWhatIsInUse) {
  const ScratchFolder folder;
  const WorkCache cache(folder.path(), 100'000);
  cache.keep("favourite", "value");
  for (int i = 0; i < 100; ++i) {
    cache.keep(std::to_string(i), std::string(8000, 'x'));
    ASSERT_TRUE(cache.find("favourite"));
    std::uintmax_t total = 0;
    for (const auto& entry : fs::directory_iterator(folder.path())) total += entry.file_size();
    ASSERT_LE(total, 100'000);
  }
  EXPECT_FALSE(cache.find("0"));
}

TEST(WorkCache, ADamagedEntryIsAMissingOne) {
  const ScratchFolder folder;
  const WorkCache cache(folder.path(), 100'000);
  cache.keep("key", std::string(500, 'x'));
  fs::resize_file(*fs::directory_iterator(folder.path()), 300);
  EXPECT_EQ(cache.find("key"), std::nullopt);
}

}  // namespace
}  // namespace facespan
