#include "facespan/core/files.h"

#include "facespan/core/hash.h"
#include "facespan/core/testing.h"

namespace facespan {
namespace {

RC_GTEST_PROP(Files, WhatIsWrittenIsReadBack, (const std::string& bytes)) {
  const ScratchFolder folder;
  write_file(folder / "new/file", bytes);
  RC_ASSERT(read_file(folder / "new/file") == bytes);
}

TEST(Files, AMissingFileIsNamed) {
  EXPECT_THAT([] { read_file("no/such.txt"); }, FailsWith("no/such.txt: No such file"));
}

TEST(Files, HashesMatchTheStandardsExamples) {
  const ScratchFolder folder;
  write_file(folder / "a", std::string(1'000'000, 'a'));
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(sha256_of_file(folder / "a"),
            "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

}  // namespace
}  // namespace facespan
