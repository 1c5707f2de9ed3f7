// Makes models/cohort.jpg, as models/NOTICE.md describes:
//
//   make_cohort GENERATED_FACES REAL_FACES cohort.jpg
//
// Each picture is the mean of eight generated faces that look alike. The real faces only show where
// more of those are needed; no pixel of theirs is used.

#include <numeric>
#include <ranges>

#include "facespan/face/describe/align.h"
#include "facespan/face/describe/analyser.h"
#include "facespan/face/describe/quality.h"
#include "facespan/face/match/calibration.h"
#include "facespan/face/match/cohort.h"
#include "facespan/face/match/templates.h"
#include "facespan/learn/linear_algebra.h"
#include "facespan/media/photo_batch.h"
#include "facespan/media/photo_files.h"
#include "facespan/pipeline/networks.h"

namespace facespan {
namespace {

constexpr Index kFacesInAMean = 8;
constexpr int kColumns = 16;
constexpr int kRows = 15;

// The loosest groups are left out. Their means are like everyone, and would crowd all faces alike.
constexpr Index kGroups = 150;
constexpr float kMostYaw = 34;

struct Faces {
  std::vector<Image> crops;  // Aligned as the cohort's are, and all turned to one side.
  Matrix embeddings;
};

Faces frontal_faces(const FaceAnalyser& analyser, const Path& folder, std::size_t every) {
  const std::vector<PhotoFile> files = list_photos({&folder, 1}).photos;
  std::vector<Path> paths;
  for (std::size_t i = 0; i < files.size(); i += every) paths.push_back(files[i].path);
  Faces faces;
  std::vector<Vector> embeddings;
  for_each_photo(
      paths, "Embedding",
      [&](Index, const Image& photo) { return std::pair(photo, analyser.read_main_face(photo)); },
      [&](Index, const auto& read) {
        const auto& [photo, found] = read;
        const float yaw = found ? head_pose(found->face).yaw : INFINITY;
        if (std::abs(yaw) > kMostYaw) return;
        const Image crop = to_rgb(aligned(photo, found->face.landmarks, cohort_face().landmarks,
                                          {kCohortSide, kCohortSide}, Border::kContinued));
        faces.crops.push_back(yaw < 0 ? mirrored(crop) : crop);
        embeddings.push_back(found->embedding);
      },
      [](const Skipped& skipped) { throw PhotoError(skipped.path, skipped.cause); });
  faces.embeddings = stacked(embeddings);
  return faces;
}

std::vector<Index> rows_of(const Ranking& ranking) {
  std::vector<Index> rows(ranking.size());
  std::ranges::transform(ranking, rows.begin(), &Resemblance::person);
  return rows;
}

Image mean_of(const Faces& faces, std::span<const Index> rows) {
  cv::Mat sum = cv::Mat::zeros(kCohortSide, kCohortSide, CV_32FC3);
  for (const Index row : rows) cv::add(sum, faces.crops[row], sum, cv::noArray(), CV_32F);
  Image mean;
  sum.convertTo(mean, CV_8U, 1.0 / rows.size());
  return mean;
}

// The tightest group first, and no face in two.
std::vector<Image> means_of_groups(const Faces& faces) {
  std::vector<Index> left(faces.crops.size());
  std::iota(left.begin(), left.end(), 0);
  std::vector<Image> means;
  while (std::ssize(means) < kGroups) {
    const Matrix embeddings = select_rows(faces.embeddings, left);
    const auto tightness = [](const Ranking& ranking) {
      float sum = 0;
      for (const Resemblance& one : ranking) sum -= distance_at(one.similarity);
      return sum;
    };
    std::vector<Index> group = rows_of(
        std::ranges::max(nearest_people(embeddings, embeddings, kFacesInAMean), {}, tightness));
    for (Index& row : group) row = left[row];
    means.push_back(mean_of(faces, group));
    std::erase_if(left, [&](Index row) { return std::ranges::count(group, row) > 0; });
  }
  return means;
}

// Adds a mean where real strangers are most alike for their spacing, until the sheet is full.
void fill_gaps(const Encoder& encoder, const Faces& generated, const Matrix& real,
               std::vector<Image>& means) {
  constexpr Index kCrowd = 5;  // A face and its neighbours.
  std::vector<Ranking> crowds = nearest_people(real, real, kCrowd);
  std::vector<Vector> cohort;
  while (std::ssize(means) < Index{kRows} * kColumns) {
    while (cohort.size() < means.size()) {
      cohort.push_back(encoder.embed(means[cohort.size()], cohort_face()));
    }
    const Calibration calibration{.cohort = stacked(cohort)};
    const auto ratio = [&](const Ranking& crowd) {
      float sum = 0;
      // The nearest may be the same person again.
      for (const auto& [other, similarity, is_ruled_out] : crowd | std::views::drop(2)) {
        sum += distance_at(similarity) /
               calibration.spacing(real.row(crowd.front().person), real.row(other));
      }
      return sum;
    };
    const auto worst = std::ranges::min_element(crowds, {}, ratio);
    const Vector middle = select_rows(real, rows_of(*worst)).colwise().mean();
    means.push_back(mean_of(
        generated, rows_of(nearest_people(generated.embeddings, middle, kFacesInAMean)[0])));
    crowds.erase(worst);
  }
}

void make_cohort(const Path& generated_folder, const Path& real_folder, const Path& output) {
  const FaceAnalyser analyser = open_analyser({.encoder = "dlib-resnet"});
  const Faces generated = frontal_faces(analyser, generated_folder, 1);
  if (std::ssize(generated.crops) < kGroups * kFacesInAMean) {
    throw InputError("{} has too few frontal faces", generated_folder);
  }
  std::vector<Image> means = means_of_groups(generated);
  // Every second real face, so that the others can show whether it helped.
  fill_gaps(analyser.encoder(), generated, frontal_faces(analyser, real_folder, 2).embeddings,
            means);

  Image sheet(kRows * kCohortSide, kColumns * kCohortSide, CV_8UC3);
  for (int i = 0; i < kRows * kColumns; ++i) {
    means[i].copyTo(sheet(cv::Rect(i % kColumns * kCohortSide, i / kColumns * kCohortSide,
                                   kCohortSide, kCohortSide)));
  }
  write_file(output, encode_image(sheet, ".jpg", 88));
}

}  // namespace
}  // namespace facespan

int main(int count, char** arguments) try {
  if (count != 4) throw facespan::InputError("usage: make_cohort GENERATED REAL cohort.jpg");
  facespan::make_cohort(arguments[1], arguments[2], arguments[3]);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
