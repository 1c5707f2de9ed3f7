#include <gmock/gmock.h>

#include "facespan/core/testing.h"
#include "facespan/face/testing.h"
#include "facespan/gallery/ingest/enroll.h"
#include "facespan/gallery/ingest/filing_plan.h"
#include "facespan/gallery/ingest/scan_job.h"
#include "facespan/gallery/ingest/scan_plan.h"

namespace facespan {
namespace {

std::vector<Path> names_in(const FileList& list) {
  std::vector<Path> names;
  list.for_each_batch(kFilesAtOnce, [&](auto entries) {
    for (const FileStamp& file : files_of(entries)) names.push_back(file.path.filename());
  });
  return names;
}

TEST(ScanPlan, SaysWhatBecameOfEachFileAndChangesNothing) {
  const ScratchFolder scratch;
  cv::RNG random(1);
  const auto photo = [&] { return made_up_photo(std::array{0}, random); };
  for (const char* name : {"same.png", "old.png", "edited.png"})
    write_file(scratch / name, encode_image(photo(), ".png"));
  Gallery gallery(kInMemory);
  const FaceAnalyser analyser = made_up_analyser();
  ScanJob{{&scratch.path(), 1}, analyser, {}, *analyser.encoder().own_calibration()}.run(gallery);

  std::filesystem::rename(scratch / "old.png", scratch / "renamed.png");
  for (const char* name : {"edited.png", "new.png"})
    write_file(scratch / name, encode_image(photo(), ".png"));
  write_image(scratch / "own.png", photo());
  const std::int64_t revision = gallery.revision();
  const ScanPlan plan =
      plan_scan(gallery, list_inputs(gallery, {&scratch.path(), 1}), {gallery, false});

  EXPECT_EQ(plan.unchanged, 1);
  EXPECT_EQ(plan.own_copies, 1);
  EXPECT_THAT(names_in(plan.moved), ::testing::ElementsAre("renamed.png"));
  EXPECT_THAT(names_in(plan.to_read.at("")), ::testing::ElementsAre("edited.png", "new.png"));
  EXPECT_EQ(gallery.revision(), revision);
}

TEST(FilingPlan, GivesEachFileItsStepAndChangesNothing) {
  const ScratchFolder scratch;
  cv::RNG random(1);
  const auto lay = [&](const char* name) {
    write_file(scratch / name, encode_image(made_up_photo(std::array{0}, random), ".png"));
  };
  const auto photos = [&] { return photos_of("Ada", {&scratch.path(), 1}); };
  lay("1.png");
  lay("old.png");
  Gallery gallery(kInMemory);
  const FaceAnalyser analyser = made_up_analyser();
  enroll(gallery, photos(), analyser, *analyser.encoder().own_calibration());

  std::filesystem::rename(scratch / "old.png", scratch / "2.png");
  lay("3.png");
  const std::int64_t revision = gallery.revision();
  std::vector<Skipped> skipped;
  std::vector<PlannedFile::Step> steps;
  for (const Filing& filing : plan_filings(gallery, photos().photos, true, skipped))
    steps.push_back(filing.file.step);
  using enum PlannedFile::Step;
  EXPECT_THAT(steps, ::testing::ElementsAre(kKeep, kLink, kRead));
  EXPECT_EQ(gallery.revision(), revision);
}

}  // namespace
}  // namespace facespan
