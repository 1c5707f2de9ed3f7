#include "facespan/gallery/labels/versions.h"

#include "facespan/face/match/templates.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/media.h"

namespace facespan {
namespace {

// A face in two versions of a photo is far more alike than this. The photo's hash then decides.
constexpr double kSameFaceRate = 1e-5;

// A burst has several photos that are as like a face as its own earlier version is.
constexpr Index kCandidatesEach = 4;

std::vector<Box> largest_first(std::vector<Box> boxes) {
  std::ranges::stable_sort(boxes, std::greater(), &Box::area);
  return boxes;
}

}  // namespace

std::vector<Box> boxes_in(const Gallery& gallery, MediaId media) {
  std::vector<Box> boxes;
  for (const Place& place : erased_places(gallery, media)) boxes.push_back(place.box);
  for (const StoredFace& stored : gallery.faces(gallery.faces_in(media))) {
    boxes.push_back(stored.face.box);
  }
  return boxes;
}

EarlierVersion place_version(const Gallery& gallery, MediaId media, MediaId to,
                             const Thumbnail& later, std::span<const Box> boxes) {
  EarlierVersion version{media, later.gray.empty() ? std::nullopt : stored_hash(gallery, media)};
  const StoredMedia earlier = gallery.media(media);
  const double longer = gallery.media(to).seconds.value_or(-1) - earlier.seconds.value_or(-1);
  if (!version.hash || std::abs(longer) >= 0.5) return version;
  for (const Placement& whole : whole_placements(earlier.size, later.size)) {
    if (!version.placement && version.hash->agrees(later, whole)) version.placement = whole;
  }
  if (!version.placement) {
    version.placement = version.hash->find_crop(later, largest_first(boxes_in(gallery, media)),
                                                largest_first({boxes.begin(), boxes.end()}));
  }
  return version;
}

VersionIndex::VersionIndex(const Gallery& gallery, const Calibration& calibration,
                           const std::set<Path>& folders,
                           const std::function<bool(const Path&)>& is_gone)
    : gallery_(gallery), same_face_(MatchRule::for_pairs(calibration, kSameFaceRate)) {
  std::vector<MediaId> candidates = media_without_files(gallery);
  for (const Path& folder : folders)
    std::ranges::copy(touched_media(gallery, folder), std::back_inserter(candidates));
  std::ranges::sort(candidates);
  candidates.erase(std::ranges::unique(candidates).begin(), candidates.end());

  std::vector<FaceId> faces;
  for (const MediaId media : candidates) {
    // The disk is asked outside any transaction, so that no other process waits for it.
    const TouchedFaces photo = touched_faces(gallery, media);
    if (!std::ranges::all_of(photo.paths, is_gone)) continue;
    faces.insert(faces.end(), photo.faces.begin(), photo.faces.end());
    homes_.resize(faces.size(), media);
    if (Hashed* drawn = photo.has_drawn_face ? hashed(media) : nullptr)
      drawn->has_drawn_face = true;
  }
  orphaned_ = embeddings_of(gallery, faces);
}

VersionIndex::Hashed* VersionIndex::hashed(MediaId media) {
  if (const auto known = hashed_.find(media); known != hashed_.end()) return &known->second;
  const std::optional<PerceptualHash> hash = stored_hash(gallery_, media);
  if (!hash) return nullptr;
  return &hashed_.emplace(media, Hashed{gallery_.media(media).size, *hash}).first->second;
}

// Someone may be forgotten while a scan runs.
void VersionIndex::follow_erasures() {
  for (const auto& [number, media, box] : erased_after(gallery_, last_erasure_)) {
    last_erasure_ = number;
    if (Hashed* photo = hashed(media)) photo->erased.push_back(box);
  }
}

std::vector<EarlierVersion> VersionIndex::versions_of(MediaId media, const Content& content,
                                                      std::span<const NewFace> faces,
                                                      std::optional<MediaId> before) {
  std::vector<Box> boxes(faces.size());
  std::ranges::transform(faces, boxes.begin(), [](const NewFace& one) { return one.face.box; });
  const Thumbnail& later = content.thumbnail;
  std::vector<EarlierVersion> versions;
  if (before && before != media)
    versions.push_back(place_version(gallery_, *before, media, later, boxes));
  if (later.gray.empty()) return versions;

  std::set<MediaId> candidates;
  for (const NewFace& face : faces) {
    if (orphaned_.size() == 0) break;
    const Ranking nearest = nearest_people(orphaned_, face.embedding, kCandidatesEach).front();
    for (const Resemblance& one : nearest) {
      const int row = one.person;
      if (same_face_.matches(face.embedding, orphaned_.row(row))) candidates.insert(homes_[row]);
    }
  }
  follow_erasures();
  for (const auto& [id, photo] : hashed_) {
    for (const Placement& whole : whole_placements(photo.size, later.size)) {
      const auto is_back = [&](const Box& erased) {
        return std::ranges::any_of(
            boxes, [&](const Box& box) { return Place{whole(erased)}.holds(box, {}); });
      };
      const bool matters = photo.has_drawn_face || std::ranges::any_of(photo.erased, is_back);
      if (matters && photo.hash.agrees(later, whole)) candidates.insert(id);
    }
  }
  for (const MediaId candidate : candidates) {
    if (candidate == media || candidate == before) continue;
    EarlierVersion version = place_version(gallery_, candidate, media, later, boxes);
    if (version.placement) versions.push_back(std::move(version));
  }
  return versions;
}

std::multimap<MediaId, MediaId> VersionIndex::later_candidates(const Gallery& gallery,
                                                               std::span<const FaceId> orphaned,
                                                               const Calibration& calibration) {
  const Snapshot snapshot(gallery);
  const Matrix sought = embeddings_of(gallery, orphaned);
  if (sought.size() == 0) return {};
  const auto rule = MatchRule::for_pairs(calibration, kSameFaceRate);
  std::vector<std::multimap<float, MediaId, std::greater<>>> nearest(orphaned.size());
  for_each_embedding_in_photos(gallery, sought.cols(), [&](MediaId media, VectorView face) {
    const Vector similarities = face * sought.transpose();
    for (Index row = 0; row < sought.rows(); ++row) {
      if (similarities(row) < rule.least_threshold() || !rule.matches(face, sought.row(row)))
        continue;
      nearest[row].emplace(similarities(row), media);
      if (std::ssize(nearest[row]) > kCandidatesEach) nearest[row].erase(--nearest[row].end());
    }
  });
  std::set<std::pair<MediaId, MediaId>> pairs;
  for (std::size_t row = 0; row < orphaned.size(); ++row) {
    for (const MediaId later : nearest[row] | std::views::values) {
      pairs.emplace(gallery.face(orphaned[row]).media, later);
    }
  }
  return {pairs.begin(), pairs.end()};
}

}  // namespace facespan
