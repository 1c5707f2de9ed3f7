#include "facespan/tasks/faces/recollection.h"

#include "facespan/gallery/ingest/plan.h"
#include "facespan/gallery/interchange/outside_dates.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/media.h"

namespace facespan {
namespace {

bool is_on_disk(const Input& file) { return !file.is_in_memory() && !is_camera(file.path); }

}  // namespace

std::vector<std::vector<Label>> Recalled::labels_on(std::span<const Face> found) const {
  std::vector<std::vector<Label>> labels(found.size());
  for (const StoredFace& stored : faces) {
    const auto fit = [&](const Face& face) { return overlap(face.box, stored.face.box); };
    const auto best = std::ranges::max_element(found, {}, fit);
    if (best != found.end() && fit(*best) >= kSameFace)
      labels[best - found.begin()].push_back(stored.label);
  }
  return labels;
}

std::vector<Label> Recalled::labels_on(const TimeSpan& span, VectorView embedding,
                                       const MatchRule& rule) const {
  std::vector<Label> labels;
  for (Index row = 0; row < std::ssize(faces) && embeddings.size() > 0; ++row) {
    const std::optional<TimeSpan>& seen = faces[row].span;
    if (seen && seen->start < span.end && span.start < seen->end &&
        rule.matches(embedding, embeddings.row(row)))
      labels.push_back(faces[row].label);
  }
  return labels;
}

Recollection::Recollection(Engine& engine)
    : engine_(engine), needs_dates_(engine.people()->has_births()) {}

// Opening it for each photo would take a tenth of the time. One in memory is locked while it is
// held.
std::shared_ptr<Gallery> Recollection::gallery() const {
  std::shared_ptr<Gallery> open = kept_open_ ? kept_open_ : engine_.gallery();
  if (!open->is_in_memory()) kept_open_ = open;
  return open;
}

std::optional<MediaId> Recollection::media_of(const Input& file, const TaggedImage& photo) const {
  if (is_on_disk(file)) {
    const FileStamp stamp = FileStamp::of(file.path);
    const std::scoped_lock lock(mutex_);
    const std::shared_ptr<Gallery> open = gallery();
    PlannedFile planned = hash_files(*open, {&stamp, 1}, Hashing::kKnownSizes).front();
    planned.choose_step(*open, [](const StoredFile&) { return true; });
    if (planned.media != 0) return planned.media;
  }
  if (photo.empty()) return std::nullopt;
  // Its tags may have been edited since.
  const Content content{.fingerprint = fingerprint_of(photo),
                        .coded_key = photo.tags.coded_key ? photo.tags.coded_key() : ""};
  const std::scoped_lock lock(mutex_);
  return find_media(*gallery(), content);
}

Recalled Recollection::of_media(MediaId media) const {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Gallery> open = gallery();
  const Snapshot snapshot(*open);
  Recalled recalled{open->faces(touched_faces_in(*open, media))};
  // A box that was drawn and taken back says nothing of what lies there.
  std::erase_if(recalled.faces, [](const StoredFace& one) {
    return one.label.state == FaceState::kNotAFace && one.face.confidence == 1;
  });
  recalled.embeddings = embeddings_of(*open, recalled.faces);
  if (needs_dates_) recalled.taken = period_of(open->media(media).taken.value_or(""));
  return recalled;
}

Recalled Recollection::of(const Input& file, const TaggedImage& photo) const {
  const std::optional<MediaId> media = media_of(file, photo);
  Recalled recalled = media ? of_media(*media) : Recalled();
  if (!needs_dates_ || recalled.taken) return recalled;
  std::string date =
      (photo.empty() && is_on_disk(file) ? VideoReader(file.path).tags() : photo.tags).taken.text;
  if (is_on_disk(file)) {
    const std::scoped_lock lock(mutex_);
    if (Date outside = outside_date(file.path, date, takeout_); !outside.text.empty())
      date = std::move(outside.text);
  }
  recalled.taken = period_of(date);
  return recalled;
}

Recalled Recollection::of(const Input& file, const TaggedImage& photo,
                          std::span<const Face> found) const {
  const auto may_have_label = [&](const Face& face) {
    const std::scoped_lock lock(mutex_);
    return may_have_label_at(*gallery(), photo.size(), face.box);
  };
  const bool is_worth_it =
      needs_dates_ ? !found.empty() : std::ranges::any_of(found, may_have_label);
  return is_worth_it ? of(file, photo) : Recalled();
}

Recalled Recollection::of(const FileResult& embedded) const {
  std::unique_lock lock(mutex_);
  const std::optional<MediaId> media =
      embedded.source ? find_media(*gallery(), {.fingerprint = embedded.source->fingerprint})
                      : std::nullopt;
  lock.unlock();
  return media ? of_media(*media) : Recalled();
}

}  // namespace facespan
