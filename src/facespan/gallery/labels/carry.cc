#include "facespan/gallery/labels/carry.h"

#include "facespan/face/describe/quality.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/labels.h"
#include "facespan/gallery/store/media_dates.h"

namespace facespan {
namespace {

// For a label to pass to another picture unasked.
constexpr double kSamePersonRate = 1e-4;

// For a face in the right place of the same picture, which need only not be someone else's.
constexpr double kSamePlaceRate = 0.01;

std::optional<double> time_of(const StoredFace& face) {
  return face.span ? std::optional(face.time) : std::nullopt;
}

// Nothing if most of it was cropped away.
std::optional<Box> placed_in(cv::Size frame, const Placement& placement, const Box& box) {
  const Box whole = placement(box);
  const Box inside = whole & Box({0, 0}, frame);
  return inside.area() > 0.3F * whole.area() ? std::optional(inside) : std::nullopt;
}

// A video whose middle is blank has no hash, nor has a file that changed before a migrated gallery
// saw it again. Such a one is taken to be the same if it has the same shape and length.
std::optional<Placement> assumed_placement(const StoredMedia& from, const StoredMedia& to) {
  const bool is_alike = std::abs(from.size.aspectRatio() / to.size.aspectRatio() - 1) <= 0.01 &&
                        std::abs(from.seconds.value_or(-1) - to.seconds.value_or(-1)) < 0.5;
  const float scale = 1.0F * to.size.width / from.size.width;
  return is_alike ? std::optional(Placement{{scale, 0, 0, 0, scale, 0}}) : std::nullopt;
}

FaceId copy_face(Gallery& gallery, const StoredFace& old, MediaId to, const Placement& placement,
                 const Box& box) {
  NewFace copy = NewFace::of(gallery, old);
  copy.face.box = box;
  Landmarks& points = copy.face.landmarks;
  std::ranges::transform(points, points.begin(), placement);
  if (placement.mirrors()) points = {points[1], points[0], points[2], points[4], points[3]};
  return add_face(gallery, to, copy);
}

// The faces of a later version, as labels come to them one by one.
class Heirs {
 public:
  Heirs(Gallery& gallery, const EarlierVersion& from, MediaId to, const Thumbnail& later,
        const Calibration& calibration)
      : gallery_(gallery),
        from_(from),
        to_(to),
        later_(later),
        same_person_(MatchRule::for_pairs(calibration, kSamePersonRate)),
        same_place_(MatchRule::for_pairs(calibration, kSamePlaceRate)) {
    const std::vector<FaceId> ids = all_faces_in(gallery, to);
    faces_ = gallery.faces(ids);
    embeddings_ = embeddings_of(gallery, ids);
    claimed_.resize(ids.size());
  }

  // The face that `old` has become, if any.
  std::optional<FaceId> of(const StoredFace& old, VectorView embedding) {
    return from_.placement && !old.span ? in_its_place(old, embedding)
                                        : by_similarity(old, embedding);
  }

 private:
  bool is_free(Index heir, const StoredFace& old) const {
    const Label& label = faces_[heir].label;
    const bool is_blank = label == Label{.cluster = label.cluster};
    return !claimed_[heir] && (is_blank || label == old.label);
  }

  bool matches(const MatchRule& rule, Index heir, VectorView embedding) const {
    return embedding.size() > 0 && embedding.size() == embeddings_.cols() &&
           rule.matches(embeddings_.row(heir), embedding);
  }

  FaceId claim(Index heir) {
    claimed_[heir] = true;
    return faces_[heir].id;
  }

  std::optional<FaceId> in_its_place(const StoredFace& old, VectorView embedding) {
    const std::optional<Box> box = placed_in(later_.size, *from_.placement, old.face.box);
    if (!box) return std::nullopt;
    // An embedding says little of a poor face, or of one that a user drew where none was found.
    const bool is_unsure = old.face.quality.score < kClearEnough || old.face.confidence == 1 ||
                           old.label.state == FaceState::kNotAFace;
    const bool looks_the_same = from_.hash->agrees(later_, *from_.placement, old.face.box);
    bool is_taken = false;
    for (const StoredFace& there : faces_at(gallery_, to_, *box)) {
      const Index heir = std::ranges::find(faces_, there.id, &StoredFace::id) - faces_.begin();
      if (heir == std::ssize(faces_)) continue;
      const bool is_same = matches(same_place_, heir, embedding) ||
                           (looks_the_same && (is_unsure || is_too_poor(there.face)));
      if (is_same && is_free(heir, old)) return claim(heir);
      is_taken |= !is_same || !claimed_[heir];  // A face that has two names has two rows.
    }
    const auto holds_it = [&](const Place& erased) { return erased.holds(*box, {}); };
    if (is_taken || embedding.size() == 0 || old.label.state == FaceState::kNotAFace ||
        (!looks_the_same && old.face.confidence != 1) ||
        std::ranges::any_of(erased_places(gallery_, to_), holds_it)) {
      return std::nullopt;
    }
    return copy_face(gallery_, old, to_, *from_.placement, *box);
  }

  std::optional<FaceId> by_similarity(const StoredFace& old, VectorView embedding) {
    std::optional<std::pair<float, Index>> best;
    for (Index heir = 0; heir < std::ssize(faces_) && !is_too_poor(old.face); ++heir) {
      const StoredFace& face = faces_[heir];
      if (!is_free(heir, old) || is_too_poor(face.face) ||
          !matches(same_person_, heir, embedding)) {
        continue;
      }
      // A video shows one person many times, so the face at the same time and place comes first.
      const bool is_there = Place{old.face.box, old.span}.holds(face.face.box, time_of(face));
      const float fit = embeddings_.row(heir).dot(embedding) + (is_there ? 1.0F : 0.0F);
      if (!best || fit > best->first) best = {fit, heir};
    }
    return best ? std::optional(claim(best->second)) : std::nullopt;
  }

  Gallery& gallery_;
  const EarlierVersion& from_;
  MediaId to_;
  const Thumbnail& later_;
  MatchRule same_person_;
  MatchRule same_place_;
  std::vector<StoredFace> faces_;
  Matrix embeddings_;
  std::vector<bool> claimed_;
};

void carry_erasures(Gallery& gallery, const EarlierVersion& from, MediaId to,
                    const Thumbnail& later) {
  const StoredMedia target = gallery.media(to);
  const std::optional<Placement> placement =
      from.hash ? from.placement : assumed_placement(gallery.media(from.media), target);
  if (!placement) return;
  for (const auto& [old, span, filed_as] : erased_places(gallery, from.media)) {
    const std::optional<Box> box = placed_in(target.size, *placement, old);
    // Someone else may have stepped into that place.
    if (!box || (from.hash && !span && !from.hash->agrees(later, *placement, old))) continue;
    const Place place{*box, span, filed_as};
    const auto is_it = [&](const Place& other) {
      return place.holds(other.box, other.span ? std::optional(other.span->start) : std::nullopt);
    };
    if (std::ranges::any_of(erased_places(gallery, to), is_it)) continue;
    add_erased_place(gallery, to, place);
    for (const StoredFace& there : faces_at(gallery, to, *box)) {
      if (place.holds(there.face.box, time_of(there))) drop_if_untouched(gallery, there.id);
    }
  }
}

void carry_labels(Gallery& gallery, const EarlierVersion& from, MediaId to, const Thumbnail& later,
                  const Calibration& calibration) {
  const std::vector<FaceId> touched = touched_faces_in(gallery, from.media);
  if (touched.empty()) return;
  const Matrix embeddings = embeddings_of(gallery, touched);
  Heirs heirs(gallery, from, to, later, calibration);
  for (Index row = 0; row < std::ssize(touched); ++row) {
    const StoredFace old = gallery.face(touched[row]);
    const std::optional<FaceId> heir = heirs.of(old, embeddings.row(row));
    if (!heir) continue;
    copy_label(gallery, old, *heir);
    // If the heir is only another picture of the person, this one stays: its own may come back.
    if (from.placement || !from.hash) record_successor(gallery, old.id, *heir);
  }
}

}  // namespace

void carry_over(Gallery& gallery, std::span<const EarlierVersion> versions, MediaId to,
                const Thumbnail& later, const Calibration& calibration,
                const std::function<void()>& add_faces) {
  for (const EarlierVersion& version : versions) carry_erasures(gallery, version, to, later);
  add_faces();
  for (const EarlierVersion& version : versions) {
    carry_labels(gallery, version, to, later, calibration);
    if (version.placement) copy_date(gallery, version.media, gallery, to);
  }
}

}  // namespace facespan
