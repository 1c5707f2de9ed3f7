#include "facespan/face/match/calibrate.h"

#include <map>

#include "facespan/core/installation.h"
#include "facespan/core/random.h"
#include "facespan/face/describe/quality.h"
#include "facespan/face/match/cohort.h"
#include "facespan/face/match/demo_faces.h"
#include "facespan/face/match/match_rule.h"
#include "facespan/media/photo_batch.h"

namespace facespan {
namespace {

// Enough for the tails, and few enough that all pairs fit in memory.
constexpr std::size_t kMostPhotos = 3000;
constexpr std::size_t kMostPhotosEach = 10;

// With fewer, a set would be a worse guide than the demo faces that it replaces.
constexpr int kLeastOwnPeople = 20;

// A sound network separates nearly all of the demo faces, which are easy. Wrongly fed, it still
// separates many by their hair and lighting, so the bar for a network is high.
constexpr float kLeastSeparation = 0.85F;

// Half of the photos give the same thresholds as all, and leave the time for the cohort.
constexpr int kCalibrationPhotosEach = 5;

const std::string kDemoSource = "the demo faces";

// Which detector came first must not decide the thresholds, so each kind has its own.
Path cached_calibration(const FaceAnalyser& analyser, std::string_view folder = "calibrations-2",
                        std::string_view extension = "cbor") {
  return cache_folder() / folder /
         fmt::format("{}-{}.{}", analyser.encoder().identity().fingerprint,
                     analyser.detector().finds_landmarks() ? "landmarks" : "boxes", extension);
}

bool is_there(const Path& path) {
  std::error_code unreadable;
  return std::filesystem::exists(path, unreadable);
}

// Before there were cohorts, a user's own calibration was a plain threshold in the cache. Their
// photos are not at hand to fit it again, so it lives on as a limit: what it refused stays refused.
void respect_plain_calibration(const FaceAnalyser& analyser, Calibration& calibration) {
  const Path path = cached_calibration(analyser, "calibrations-1", "json");
  if (!is_there(path)) return;
  const Calibration own = Calibration::from_plain(read_file(path));
  if (own.source == kDemoSource) return;
  const float distance = own.ratio(kUsualPairRate) * own.widest_spacing;
  calibration.widest_spacing =
      std::clamp(distance / calibration.ratio(kUsualPairRate), 0.0F, calibration.widest_spacing);
  calibration.source = own.source;
}

Calibration calibrate(const FaceAnalyser& analyser, const PhotosByPerson& photos, MatrixView cohort,
                      const std::string& source, std::vector<Skipped>& skipped) {
  std::vector<Path> paths;
  std::vector<Index> owners;
  Random random = random_stream(0);
  for (const Index person : permutation(std::ssize(photos), random)) {
    if (paths.size() >= kMostPhotos) break;
    std::ranges::sample(photos[person], std::back_inserter(paths), kMostPhotosEach, random);
    owners.resize(paths.size(), person);
  }

  std::vector<Vector> embeddings;
  std::vector<int> people;
  std::map<Index, int> numbers;  // Only people with a face get one.
  for_each_photo(
      paths, "Calibrating",
      [&](Index, const Image& photo) { return analyser.read_main_face(photo); },
      [&](Index i, const std::optional<EmbeddedFace>& found) {
        if (!found || is_too_poor(found->face)) return;
        embeddings.push_back(found->embedding);
        people.push_back(numbers.try_emplace(owners[i], numbers.size()).first->second);
      },
      [&](const Skipped& photo) { skipped.push_back(photo); });
  return Calibration::fit({stacked(embeddings), people}, cohort, source);
}

}  // namespace

Calibration calibrate_on_own_photos(const FaceAnalyser& analyser, const PhotosByPerson& photos,
                                    const std::string& source, std::vector<Skipped>& skipped) {
  // The first use also proves that the encoder works.
  const Matrix cohort = calibration_of(analyser).cohort;
  Calibration calibration = calibrate(analyser, photos, cohort, source, skipped);
  if (calibration.people < kLeastOwnPeople) {
    throw InputError(
        "{} has faces of {} people, and rare matches cannot be judged from fewer than {}", source,
        calibration.people, kLeastOwnPeople);
  }
  return calibration;
}

Calibration calibrate_on_demo_faces(const FaceAnalyser& analyser, int people, int photos_each) {
  PhotosByPerson photos(people);
  for (int person = 1; person <= people; ++person) {
    for (int photo = 1; photo <= photos_each; ++photo) {
      photos[person - 1].push_back(demo_face(person, photo));
    }
  }
  std::vector<Skipped> skipped;
  Calibration calibration =
      calibrate(analyser, photos, embed_cohort(analyser.encoder()), kDemoSource, skipped);
  if (!skipped.empty()) {
    throw InputError("the installation is damaged: {}: {}", skipped[0].path, skipped[0].cause);
  }
  const std::string name = analyser.encoder().identity().name;
  if (name != kBuiltin && calibration.separation < kLeastSeparation) {
    throw InputError(
        "the encoder {} does not tell people apart: on the demo faces it accepts {:.0f} % of true "
        "pairs where a working one accepts nearly all; check the mean, divisor, size and landmarks "
        "in its manifest",
        name, 100 * calibration.separation);
  }
  return calibration;
}

Calibration standard_calibration(const FaceAnalyser& analyser) {
  if (const Calibration* own = analyser.encoder().own_calibration()) return *own;
  return calibrate_on_demo_faces(analyser, kDemoPeople, kCalibrationPhotosEach);
}

bool is_outdated(const Calibration& calibration) {
  return calibration.version < Calibration::kVersion && calibration.source == kDemoSource;
}

Calibration calibration_of(const FaceAnalyser& analyser) {
  if (const Calibration* own = analyser.encoder().own_calibration()) return *own;
  if (const Path path = cached_calibration(analyser); is_there(path)) {
    Calibration kept = Calibration::decode(read_file(path));
    if (!is_outdated(kept)) return kept;
  }
  note("Calibrating {} on the demo faces (once)", analyser.encoder().identity().name);
  Calibration calibration = standard_calibration(analyser);
  respect_plain_calibration(analyser, calibration);
  try {
    keep_calibration(analyser, calibration);
  } catch (const InputError& error) {
    note("The calibration will be repeated next time: {}", error.what());
  }
  return calibration;
}

void keep_calibration(const FaceAnalyser& analyser, const Calibration& calibration) {
  write_file(cached_calibration(analyser), calibration.encoded());
}

}  // namespace facespan
