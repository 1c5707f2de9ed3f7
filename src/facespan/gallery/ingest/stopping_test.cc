#include <gmock/gmock.h>

#include "facespan/core/progress.h"
#include "facespan/core/stop.h"
#include "facespan/core/testing.h"
#include "facespan/face/testing.h"
#include "facespan/gallery/ingest/enroll.h"
#include "facespan/gallery/ingest/scan_job.h"

namespace facespan {
namespace {

constexpr int kPhotosInAll = 30;
constexpr int kPhotosBeforeStop = 20;

// Stops the work when the task that reads the photos has got that far.
class Stopping : public ::testing::Test, Listener {
 protected:
  Stopping() {
    cv::RNG random(1);
    for (int i = 0; i < kPhotosInAll; ++i) {
      const Image photo = made_up_photo(std::array{0}, random);
      write_file(scratch.path() / fmt::format("{}.png", i), encode_image(photo, ".png"));
    }
  }

  void stop_midway(const std::string& task, const std::function<void()>& work) {
    task_ = task;
    const StopScope scope(source_.get_token());
    const ListenerScope heard(this);
    EXPECT_THROW(work(), Stopped);
  }

  ScratchFolder scratch;
  Gallery gallery{kInMemory};
  FaceAnalyser analyser = made_up_analyser();
  Calibration calibration = *analyser.encoder().own_calibration();

 private:
  void on_note(const std::string& /*message*/) override {}
  void on_progress_end() override {}
  void on_progress(const ProgressState& state) override {
    if (state.task == task_ && state.done == kPhotosBeforeStop) source_.request_stop();
  }

  std::string task_;
  std::stop_source source_;
};

TEST_F(Stopping, AScanKeepsWhatItHasRead) {
  const ScanJob job{{&scratch.path(), 1}, analyser, {}, calibration};
  stop_midway("Scanning", [&] { job.run(gallery); });

  const ScanReport rest = job.run(gallery);
  EXPECT_EQ(rest.unchanged, kPhotosBeforeStop);
  EXPECT_EQ(rest.read, kPhotosInAll - kPhotosBeforeStop);
}

TEST_F(Stopping, AnEnrolmentKeepsWhatItHasRead) {
  const LabelledPhotos photos = photos_of("Ada", {&scratch.path(), 1});
  stop_midway("Enrolling", [&] { enroll(gallery, photos, analyser, calibration); });

  EXPECT_EQ(gallery.faces_of("Ada").size(), kPhotosBeforeStop);
}

}  // namespace
}  // namespace facespan
