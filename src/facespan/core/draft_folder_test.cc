#include "facespan/core/draft_folder.h"

#include "facespan/core/testing.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

TEST(DraftFolder, ShowsItsFilesOnlyOnceFinished) {
  const ScratchFolder folder;
  {
    DraftFolder draft(folder / "out");
    write_file(draft.path() / "a/1", "one");
    EXPECT_FALSE(fs::exists(folder / "out/a"));
    draft.finish();
  }
  EXPECT_THAT(std::vector<Path>(fs::directory_iterator(folder / "out"), {}),
              testing::ElementsAre(folder / "out/a"));
  EXPECT_THAT([&] { const DraftFolder again(folder / "out"); }, FailsWith("not an empty folder"));
  EXPECT_THAT([&] { const DraftFolder file(folder / "out/a/1"); },
              FailsWith("not an empty folder"));
  EXPECT_EQ(read_file(folder / "out/a/1"), "one");
}

TEST(DraftFolder, LeavesThingsAsTheyWereUnlessFinished) {
  const ScratchFolder folder;
  for (const Path& output : {folder / "new", folder.path()}) {
    write_file(DraftFolder(output).path() / "1", "one");
    EXPECT_TRUE(fs::is_empty(folder.path()));
  }
}

TEST(DraftFolder, ASecondWriterIsRefusedAndHarmsNothing) {
  const ScratchFolder folder;
  DraftFolder first(folder.path());
  write_file(first.path() / "1", "one");
  EXPECT_THAT([&] { const DraftFolder second(folder.path()); }, FailsWith("another command"));
  first.finish();
  EXPECT_EQ(read_file(folder / "1"), "one");
}

}  // namespace
}  // namespace facespan
