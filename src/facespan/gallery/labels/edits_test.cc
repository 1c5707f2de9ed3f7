#include "facespan/gallery/labels/edits.h"

#include "facespan/core/testing.h"
#include "facespan/face/testing.h"
#include "facespan/gallery/ingest/scan_job.h"
#include "facespan/gallery/labels/forget.h"
#include "facespan/gallery/search/clustering.h"
#include "facespan/gallery/search/review_queue.h"
#include "facespan/gallery/search/search.h"
#include "facespan/gallery/store/clusters.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {
namespace {

// Three photos of person 1, of which the last also shows person 2, who has one more.
class Scanned : public testing::Test {
 protected:
  void SetUp() override {
    setenv("XDG_CACHE_HOME", scratch.path().c_str(), 1);  // Forgetting empties the cache.
    cv::RNG random(1);
    int number = 0;
    for (const std::vector<int>& people : {std::vector{1}, {1}, {1, 2}, {2}}) {
      // Grain makes the faces sharp enough to lead a cluster.
      Image grain(160, 240, CV_8UC3);
      random.fill(grain, cv::RNG::UNIFORM, cv::Scalar::all(0), cv::Scalar(14, 14, 255));
      write_image(photos / fmt::format("{}.png", ++number), made_up_photo(people, random) - grain);
    }
    ASSERT_EQ(scan().faces, 5);
    cluster(gallery, calibration);
  }

  ScanReport scan() { return ScanJob{{&photos, 1}, analyser, {}, calibration}.run(gallery); }

  FaceId first_face_in(const char* photo) const {
    return gallery.faces_in(*gallery.media_at(photos / photo)).front();
  }

  std::vector<std::int64_t> cluster_sizes() const {
    std::vector<std::int64_t> sizes;
    for (const Cluster& one : clusters(gallery)) sizes.push_back(one.faces);
    return sizes;
  }

  std::size_t hits_of(const std::string& name) const {
    return GallerySearch{gallery, EnrolledPeople::of(gallery), calibration}
        .find_person(name)
        .hits.size();
  }

  ScratchFolder scratch;
  Path photos = scratch / "photos";
  Gallery gallery = Gallery::open_or_create(scratch / "a.db");
  FaceAnalyser analyser = made_up_analyser();
  Calibration calibration = *analyser.encoder().own_calibration();
};

using testing::ElementsAre;

TEST_F(Scanned, EachPersonIsACluster) { EXPECT_THAT(cluster_sizes(), ElementsAre(3, 2)); }

TEST_F(Scanned, ASecondScanReadsNothing) {
  const ScanReport report = scan();
  EXPECT_EQ(report.unchanged, 4);
  EXPECT_EQ(report.read, 0);
}

TEST_F(Scanned, OneNamedFaceFindsTheOthersButNotThoseRefused) {
  name_faces(gallery, std::vector{first_face_in("1.png")}, "Ada");
  EXPECT_EQ(hits_of("ADA"), 3);
  review(gallery, "Ada", {.no = {first_face_in("2.png")}});
  EXPECT_EQ(hits_of("Ada"), 2);
}

TEST_F(Scanned, UndoingTakesEditsBackTheLatestFirst) {
  name_cluster(gallery, clusters(gallery).front().id, "Ada");
  rename_person(gallery, "Ada", "Lovelace");
  EXPECT_EQ(undo(gallery).kind, "rename");
  EXPECT_EQ(gallery.person("Ada").faces, 3);
  EXPECT_EQ(undo(gallery).kind, "name");
  EXPECT_THAT(cluster_sizes(), ElementsAre(3, 2));
  EXPECT_THAT([&] { undo(gallery); }, FailsWith("nothing to undo"));
}

TEST_F(Scanned, RedoingRefusesFacesThatWereEditedSince) {
  name_cluster(gallery, clusters(gallery).front().id, "Ada");
  redo(gallery, undo(gallery));
  EXPECT_EQ(gallery.person("Ada").faces, 3);
  const UndoneEdit undone = undo(gallery);
  name_faces(gallery, std::vector{first_face_in("1.png")}, "Bo");
  EXPECT_THAT([&] { redo(gallery, undone); }, FailsWith("edited since"));
  EXPECT_THAT([&] { undo(gallery, undone.id); }, FailsWith("no longer the last"));
}

TEST_F(Scanned, QuestionsThatAreKeptEqualThoseAskedAnew) {
  const auto counts = [&](ReviewQueue& questions) {
    std::map<std::string, std::int64_t> found;
    for (const Person& one : questions.update({gallery, EnrolledPeople::of(gallery), calibration}))
      found[one.name] = one.faces;
    return found;
  };
  ReviewQueue kept;
  cv::RNG random(2);
  std::size_t asked = 0;
  for (int step = 0; step < 60; ++step) {
    const std::vector<FaceId> face{random.uniform(1, 6)};
    const std::string name = std::array{"Ada", "Bo"}[random.uniform(0, 2)];
    if (const int kind = random.uniform(0, 4); kind == 0) {
      name_faces(gallery, face, name);
    } else if (kind == 1 && gallery.spelling_of(name)) {
      review(gallery, name, {.no = face});
    } else {
      unname_faces(gallery, face);
    }
    ReviewQueue anew;
    ASSERT_EQ(counts(kept), counts(anew)) << step;
    asked += counts(kept).size();
  }
  EXPECT_GT(asked, 10);
}

TEST_F(Scanned, AGroupThatAUserMadeOutlastsClustering) {
  group_faces(gallery, std::vector{first_face_in("1.png")});
  cluster(gallery, calibration);
  EXPECT_THAT(cluster_sizes(), ElementsAre(2, 2, 1));
}

TEST_F(Scanned, AnEditThatFailsChangesNothing) {
  EXPECT_THAT([&] { name_faces(gallery, std::vector<FaceId>{first_face_in("1.png"), 999}, "Ada"); },
              FailsWith("no face 999"));
  EXPECT_TRUE(gallery.people().empty());
  EXPECT_FALSE(last_edit(gallery));
}

TEST_F(Scanned, ForgettingLeavesWhoeverSharesAPhoto) {
  name_cluster(gallery, clusters(gallery).front().id, "Ada");
  forget(gallery, plan_erasure(gallery, "Ada", [&] { return calibration; }));
  EXPECT_TRUE(gallery.people().empty());
  EXPECT_THAT(cluster_sizes(), ElementsAre(2));
}

TEST_F(Scanned, TheRevisionFollowsEveryConnection) {
  const std::int64_t first = gallery.revision();
  EXPECT_EQ(gallery.revision(), first);
  Gallery other(gallery.path());
  name_faces(other, std::vector{first_face_in("1.png")}, "Ada");
  const std::int64_t second = gallery.revision();
  EXPECT_NE(second, first);
  undo(gallery);
  EXPECT_NE(gallery.revision(), second);
}

}  // namespace
}  // namespace facespan
