#include "facespan/media/video.h"

#include "facespan/core/testing.h"

namespace facespan {
namespace {

// Each has 40 frames. They are x264's and x265's, with B-frames in a pyramid or in a row.
TEST(Videos, PassingOverFramesChangesNoOtherFrameAndNoTime) {
  for (const char* name : {"h264.mp4", "h264.mkv", "hevc.mp4"}) {
    const Path path = Path(FACESPAN_FIXTURES) / "b-frames" / name;
    VideoReader whole(path);
    VideoReader quick(path);
    quick.pass_over_disposable_frames();
    std::vector<Frame> frames;
    while (const std::optional<Frame> frame = quick.next()) {
      EXPECT_LE(quick.passed_over().size(), 1) << name;
      std::ranges::copy(quick.passed_over(), std::back_inserter(frames));
      frames.push_back(*frame);
    }

    ASSERT_EQ(frames.size(), 40) << name;
    EXPECT_EQ(quick.flaw(), "") << name;
    EXPECT_GE(std::ranges::count_if(frames, &Image::empty, &Frame::image), 10) << name;
    for (const Frame& frame : frames) {
      const Frame expected = whole.next().value();
      EXPECT_EQ(frame.number, expected.number) << name;
      EXPECT_DOUBLE_EQ(frame.shown.start, expected.shown.start) << name;
      EXPECT_DOUBLE_EQ(frame.shown.end, expected.shown.end) << name;
      EXPECT_TRUE(frame.image.empty() || cv::norm(frame.image, expected.image) == 0) << name;
    }
  }
}

}  // namespace
}  // namespace facespan
