#include "facespan/gallery/store/file_list.h"

#include <gmock/gmock.h>

namespace facespan {
namespace {

using ::testing::ElementsAre;

TEST(FileList, GivesEachPathOnceAndKeepsAGroupTogether) {
  FileList list;
  for (const auto& [name, group] : {std::pair{"z", ""},
                                    {"p", "one"},
                                    {"y", ""},
                                    {"r", "two"},
                                    {"x", ""},
                                    {"q", "one"},
                                    {"z", "two"},
                                    {"\xff", "two"}}) {
    list.add({{name}, group});
  }
  std::vector<std::string> batches;
  list.for_each_batch(2, [&](auto entries) {
    batches.emplace_back();
    for (const FileStamp& file : files_of(entries)) batches.back() += file.path;
  });
  EXPECT_THAT(batches, ElementsAre("zy", "xpq", "r\xff"));
  EXPECT_EQ(list.size(), 7);
  EXPECT_TRUE(list.contains("\xff"));
  EXPECT_FALSE(list.contains("w"));
}

}  // namespace
}  // namespace facespan
