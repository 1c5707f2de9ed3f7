#include "facespan/face/calibrate.h"

#include <map>

#include "facespan/core/installation.h"
#include "facespan/core/json_values.h"
#include "facespan/core/random.h"
#include "facespan/face/demo_faces.h"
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

// Faces that are aligned by their boxes alone score otherwise than those aligned by landmarks.
Path calibration_path(const EncoderIdentity& encoder, bool by_landmarks) {
  return cache_folder() / "calibrations-1" /
         fmt::format("{}-{}.json", encoder.fingerprint, by_landmarks ? "landmarks" : "boxes");
}

Path calibration_path(const FaceReader& reader) {
  return calibration_path(reader.encoder().identity(), reader.detector().finds_landmarks());
}

std::optional<Calibration> calibration_at(const Path& path) {
  if (std::error_code unreadable; !std::filesystem::exists(path, unreadable)) return std::nullopt;
  try {
    return Json::parse(read_file(path)).get<Calibration>();
  } catch (const Json::exception&) {
    throw InputError("{} is damaged; run 'facespan models calibrate' to make it again", path);
  }
}

Calibration calibrate(const FaceReader& reader, const PhotosByPerson& photos,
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
      paths, "Calibrating", [&](Index, const Image& photo) { return reader.read_main_face(photo); },
      [&](Index i, const std::optional<Vector>& embedding) {
        if (!embedding) return;
        embeddings.push_back(*embedding);
        people.push_back(numbers.try_emplace(owners[i], numbers.size()).first->second);
      },
      [&](const Skipped& photo) { skipped.push_back(photo); });
  return Calibration::fit({stacked(embeddings), people}, source);
}

}  // namespace

Calibration calibrate_on_own_photos(const FaceReader& reader, const PhotosByPerson& photos,
                                    const std::string& source, std::vector<Skipped>& skipped) {
  Calibration calibration = calibrate(reader, photos, source, skipped);
  if (calibration.people < kLeastOwnPeople) {
    throw InputError(
        "{} has faces of {} people, and rare matches cannot be judged from fewer than {}", source,
        calibration.people, kLeastOwnPeople);
  }
  return calibration;
}

Calibration calibrate_on_demo_faces(const FaceReader& reader, int people, int photos_each) {
  PhotosByPerson photos(people);
  for (int person = 1; person <= people; ++person) {
    for (int photo = 1; photo <= photos_each; ++photo) {
      photos[person - 1].push_back(demo_face(person, photo));
    }
  }
  std::vector<Skipped> skipped;
  Calibration calibration = calibrate(reader, photos, "the demo faces", skipped);
  if (!skipped.empty()) {
    throw InputError("the installation is damaged: {}: {}", skipped[0].path, skipped[0].cause);
  }
  const std::string name = reader.encoder().identity().name;
  if (name != kBuiltin && calibration.separation < kLeastSeparation) {
    throw InputError(
        "the encoder {} does not tell people apart: on the demo faces it accepts {:.0f} % of true "
        "pairs where a working one accepts nearly all; check the mean, divisor, size and landmarks "
        "in its manifest",
        name, 100 * calibration.separation);
  }
  return calibration;
}

std::optional<Calibration> kept_calibration(const EncoderIdentity& encoder) {
  const bool usual = encoder.name != kBuiltin;
  const std::optional<Calibration> kept = calibration_at(calibration_path(encoder, usual));
  return kept ? kept : calibration_at(calibration_path(encoder, !usual));
}

Calibration calibration_of(const FaceReader& reader) {
  if (const Calibration* own = reader.encoder().own_calibration()) return *own;
  if (const auto kept = calibration_at(calibration_path(reader))) return *kept;
  note("Calibrating {} on the demo faces (once)", reader.encoder().identity().name);
  Calibration calibration = calibrate_on_demo_faces(reader, kDemoPeople, kDemoPhotosEach);
  try {
    keep_calibration(reader, calibration);
  } catch (const InputError& error) {
    note("The calibration will be repeated next time: {}", error.what());
  }
  return calibration;
}

void keep_calibration(const FaceReader& reader, const Calibration& calibration) {
  write_file(calibration_path(reader), json_text(calibration));
}

}  // namespace facespan
