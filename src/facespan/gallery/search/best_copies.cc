#include "facespan/gallery/search/best_copies.h"

#include <map>

#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/media.h"
#include "facespan/media/orientation.h"

namespace facespan {
namespace {

constexpr float kLeastCopyOverlap = 0.8F;

// As a share of the distance between strangers. Two photos of one sitting lie further apart, unless
// the person kept quite still.
constexpr float kMostCopyDistance = 0.4F;

struct FoundCopy {
  std::size_t hit = 0;
  Content content;
  Box box;  // In fractions of the photo.
  std::int64_t bytes = 0;

  auto rank() const { return std::tuple(content.size.area(), !content.capture.empty(), bytes); }
};

// How far apart one face may lie in the two, if they are one picture. Zero if they are not.
float most_copy_distance(const Content& first, const Content& second) {
  const auto differ = [](const std::string& a, const std::string& b) {
    return !a.empty() && !b.empty() && a != b;
  };
  // The frames of a burst look the same, but their camera tells them apart.
  if (differ(first.capture, second.capture) ||
      std::abs(first.size.aspectRatio() / second.size.aspectRatio() - 1) > 0.02)
    return 0;
  const std::optional<bool> same_hash = nearly_equal_hashes(first.hash, second.hash);
  if (same_hash) return *same_hash ? kMostCopyDistance : 0;
  // A face that is measured a little larger gives a hash another grid. Then it alone must tell.
  return kMostCopyDistance / 2;
}

}  // namespace

void keep_best_copies(const Gallery& gallery, const Calibration& calibration,
                      std::vector<Hit>& hits) {
  const Snapshot snapshot(gallery);
  std::vector<FoundCopy> copies;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const StoredFace& face = hits[i].face;
    if (face.span) continue;
    Content content = stored_content(gallery, face.media);
    const Box box =
        scaled_box(face.face.box, {1.0F / content.size.width, 1.0F / content.size.height});
    const std::vector<FileHash> files = file_hashes(gallery, face.media);
    copies.push_back({i, std::move(content), box, files.empty() ? 0 : files.front().bytes});
  }
  std::ranges::stable_sort(copies, std::greater(), &FoundCopy::rank);

  std::vector<Vector> embeddings(hits.size());  // Most are never needed.
  const auto embedding_of = [&](const FoundCopy& copy) -> const Vector& {
    Vector& embedding = embeddings[copy.hit];
    if (embedding.size() == 0)
      embedding = embeddings_of(gallery, {&hits[copy.hit].face.id, 1}).row(0);
    return embedding;
  };
  const auto is_copy = [&](const FoundCopy& one, const FoundCopy& other) {
    const float most = overlap(one.box, other.box) < kLeastCopyOverlap
                           ? 0
                           : most_copy_distance(one.content, other.content);
    if (most == 0) return false;
    const Vector& face = embedding_of(one);
    const Vector& other_face = embedding_of(other);
    return face.size() == other_face.size() &&
           distance_at(face.dot(other_face)) < most * calibration.widest_spacing;
  };
  std::multimap<float, const FoundCopy*> best;  // By where their faces begin.
  for (const FoundCopy& copy : copies) {
    const float reach = (1 - kLeastCopyOverlap) * copy.box.width;
    const auto end = best.upper_bound(copy.box.x + reach);
    const auto better = std::find_if(best.lower_bound(copy.box.x - reach), end,
                                     [&](const auto& one) { return is_copy(copy, *one.second); });
    if (better == end) {
      best.emplace(copy.box.x, &copy);
    } else {
      std::ranges::move(std::exchange(hits[copy.hit].face.paths, {}),
                        std::back_inserter(hits[better->second->hit].lesser_copies));
    }
  }
  std::erase_if(hits, [](const Hit& hit) { return hit.face.paths.empty(); });
}

}  // namespace facespan
