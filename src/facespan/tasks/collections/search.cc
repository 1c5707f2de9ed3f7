#include "facespan/gallery/search/search.h"

#include "facespan/core/advice.h"
#include "facespan/core/text.h"
#include "facespan/face/describe/quality.h"
#include "facespan/gallery/interchange/copy_hits.h"
#include "facespan/gallery/search/clustering.h"
#include "facespan/gallery/store/clusters.h"
#include "facespan/gallery/store/media.h"
#include "facespan/tasks/collections/sheets.h"
#include "facespan/tasks/engine.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {
namespace {

std::shared_ptr<const Calibration> calibration_of_filled(Engine& engine, const Gallery& gallery) {
  if (gallery.encoder()) return engine.calibration();
  throw InputError("{} has no faces in it; add some with {}", gallery.path(), task_text("scan"));
}

Found find_like(Engine& engine, const Gallery& gallery, const Input& photo,
                std::optional<double> rate) {
  const Image pixels = photo.read();
  const EmbeddedFace sought = engine.analyser().require_main_face(pixels, photo.name(0));
  if (is_too_poor(sought.face))
    throw PhotoError(photo.name(0), "the face is " + flaw_of(sought.face));
  return find_face(gallery, sought, *engine.calibration(), rate);
}

}  // namespace

Sought Recognizer::sought(const std::string& name_or_path) {
  std::error_code absent;
  const bool is_photo =
      has_photo_extension(name_or_path) || std::filesystem::is_regular_file(name_or_path, absent);
  if (!is_photo || (is_utf8(name_or_path) && gallery()->spelling_of(name_or_path)))
    return Sought(std::in_place_index<0>, name_or_path);
  return Input(Path(name_or_path));
}

Found Recognizer::find(const Sought& sought, const FindOptions& options) {
  const std::shared_ptr<Gallery> open = gallery();
  const auto* photo = std::get_if<Input>(&sought);
  const std::string title = photo ? photo->name(0).native() : std::get<std::string>(sought);
  check_sheet_path(options.sheet, *open, photo ? photo->path : Path());
  Found found = photo ? find_like(*engine_, *open, *photo, options.false_match_rate)
                      : find_person(*open, title, *calibration_of_filled(*engine_, *open),
                                    options.false_match_rate);
  if (!options.sheet.empty()) write_image(options.sheet, hits_sheet(*open, found, title));
  if (!options.copy.empty()) found.not_copied = copy_hits(*open, found, options.copy);
  return found;
}

std::vector<SearchedFace> Recognizer::search(const Input& photo,
                                             std::optional<double> false_match_rate) {
  constexpr Index kMostFaces = 50;
  const std::shared_ptr<Gallery> open = gallery();
  const PhotoFaces read = engine_->analyser().read(photo.read());
  if (std::ssize(read.faces) > kMostFaces) {
    throw InputError("{} has {} faces, and a search takes up to {}; crop it", photo.name(0),
                     read.faces.size(), kMostFaces);
  }
  const std::vector<Identity> identities =
      overview(*open).named > 0 ? engine_->identifier(kUsualNamingRate).identify(read)
                                : std::vector<Identity>();
  std::vector<SearchedFace> faces;
  for (Index i = 0; i < std::ssize(read.faces); ++i) {
    faces.push_back({{read.faces[i]},
                     find_face(*open, {read.faces[i], read.embeddings.row(i)},
                               *engine_->calibration(), false_match_rate)});
    if (!identities.empty()) faces.back().face.identity = identities[i];
  }
  return faces;
}

std::vector<Cluster> Recognizer::cluster(const ClusterOptions& options) {
  validate_false_match_rate(options.false_match_rate);
  const std::shared_ptr<Gallery> open = gallery();
  check_sheet_path(options.sheet, *open);
  facespan::cluster(*open, *calibration_of_filled(*engine_, *open), options.false_match_rate);
  const Snapshot snapshot(*open);
  std::vector<Cluster> found = clusters(*open);
  if (!options.sheet.empty()) write_image(options.sheet, clusters_sheet(*open, found));
  return found;
}

std::vector<std::optional<std::string>> Recognizer::likely_names(std::span<const Cluster> clusters,
                                                                 FaceState state) {
  constexpr Index kFacesToGoBy = 20;
  const std::shared_ptr<Gallery> open = gallery();
  if (overview(*open).named == 0) return std::vector<std::optional<std::string>>(clusters.size());
  const std::shared_ptr<const Calibration> calibration = engine_->calibration();
  const Snapshot snapshot(*open);
  std::vector<std::vector<FaceId>> groups;
  for (const Cluster& cluster : clusters) {
    groups.push_back(members_of(*open, cluster.id, state));
    groups.back().resize(std::min(std::ssize(groups.back()), kFacesToGoBy));
  }
  return facespan::likely_names(*open, groups, *calibration);
}

Found Recognizer::suggestions(const std::string& name) {
  const std::shared_ptr<Gallery> open = gallery();
  return suggest(*open, name, *calibration_of_filled(*engine_, *open));
}

std::vector<Person> Recognizer::questions() {
  const std::shared_ptr<Gallery> open = gallery();
  if (overview(*open).named == 0) return {};
  return people_to_ask_about(*open, *engine_->calibration());
}

}  // namespace facespan
