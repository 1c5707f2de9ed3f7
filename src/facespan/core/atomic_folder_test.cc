#include "facespan/core/atomic_folder.h"

#include "facespan/core/testing.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

TEST(AtomicFolder, ShowsItsFilesOnlyOnceFinished) {
  const ScratchFolder folder;
  {
    AtomicFolder output(folder / "out");
    write_file(output.path() / "a/1", "one");
    EXPECT_FALSE(fs::exists(folder / "out/a"));
    output.finish();
  }
  EXPECT_THAT(std::vector<Path>(fs::directory_iterator(folder / "out"), {}),
              testing::ElementsAre(folder / "out/a"));
  EXPECT_THAT([&] { const AtomicFolder again(folder / "out"); }, FailsWith("not an empty folder"));
  EXPECT_THAT([&] { const AtomicFolder file(folder / "out/a/1"); },
              FailsWith("not an empty folder"));
  EXPECT_EQ(read_file(folder / "out/a/1"), "one");
}

TEST(AtomicFolder, LeavesThingsAsTheyWereUnlessFinished) {
  const ScratchFolder folder;
  for (const Path& output : {folder / "new", folder.path()}) {
    write_file(AtomicFolder(output).path() / "1", "one");
    EXPECT_TRUE(fs::is_empty(folder.path()));
  }
}

TEST(AtomicFolder, ASecondWriterIsRefusedAndHarmsNothing) {
  const ScratchFolder folder;
  AtomicFolder first(folder.path());
  write_file(first.path() / "1", "one");
  EXPECT_THAT([&] { const AtomicFolder second(folder.path()); }, FailsWith("another command"));
  first.finish();
  EXPECT_EQ(read_file(folder / "1"), "one");
}

}  // namespace
}  // namespace facespan
