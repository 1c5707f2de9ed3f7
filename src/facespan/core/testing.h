#pragma once

// Helpers for unit tests only.

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <unistd.h>

#include <cstdlib>

#include "facespan/core/files.h"
#include "facespan/core/matrix.h"

namespace facespan {

// An empty folder that is removed with all it holds.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "facespan-test-XXXXXX";
    path_ = mkdtemp(name.data());
  }
  ~ScratchFolder() { std::filesystem::remove_all(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }

 private:
  Path path_;
};

MATCHER_P2(MatrixNear, expected, tolerance, "") {
  return arg.rows() == expected.rows() && arg.cols() == expected.cols() &&
         ((arg - expected).array().abs() <= tolerance).all();
}

// EXPECT_THAT([&] { ... }, FailsWith("part of the message")).
inline auto FailsWith(const std::string& part) {
  return ::testing::ThrowsMessage<std::runtime_error>(::testing::HasSubstr(part));
}

}  // namespace facespan
