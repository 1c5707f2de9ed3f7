#include "facespan/gallery/ingest/filing_writer.h"

#include "facespan/gallery/ingest/face_choice.h"
#include "facespan/gallery/labels/carry.h"
#include "facespan/gallery/labels/editing.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/media.h"

namespace facespan {
namespace {

// Photos that may have been left without a file or a face.
using Left = std::vector<std::optional<MediaId>>;

void withdraw_earlier_names(Gallery& gallery, const Filing& filing, const Box& box, Left& left) {
  for (const FaceId face : filing.outdates) left.push_back(withdraw_filing(gallery, face));
  for (const StoredFiling& other : filing.displaces) {
    if (overlap(other.box, box) >= kSameFace) left.push_back(withdraw_filing(gallery, other.face));
  }
}

void drop_abandoned(Gallery& gallery, const Left& left) {
  for (const std::optional<MediaId>& media : left) {
    if (media) drop_if_abandoned(gallery, *media);
  }
}

void name_face(Gallery& gallery, MediaId media, const Filing& filing, const NewFace& face) {
  const auto& [name, since, steps] = filing.person;
  std::optional<StoredFace> chosen;
  for (const StoredFace& there : faces_at(gallery, media, face.face.box)) {
    if (is_filed_as(gallery, there.id, filing.filed_as)) return;
    if (there.label.name && name_key(*there.label.name) == name_key(name)) {
      record_filing(gallery, there.id, filing.filed_as, since);
      return;
    }
    if (!there.label.name && !chosen) chosen = there;
  }
  if (!chosen) chosen = {.id = add_face(gallery, media, face)};
  drop_former_labels(gallery, chosen->id);  // Or undoing an earlier edit would take this name away.
  record_filing(gallery, chosen->id, filing.filed_as, since);
  give_name(chosen->label, name);
  write_label(gallery, chosen->id, chosen->label);
  // So that undoing a rename or a merge takes it back with the person's other faces.
  for (const StoredEdit& edit : steps) {
    if (has_edit(gallery, edit.id))
      write_former_label(gallery, {edit.id, chosen->id, {.name = edit.former_name}});
  }
}

}  // namespace

FilingWriter::FilingWriter(Gallery& gallery, EncoderIdentity encoder,
                           const Calibration& calibration, bool replace_changed,
                           const EnrollGate& gate, Enrollment& report)
    : gallery_(gallery),
      encoder_(std::move(encoder)),
      calibration_(calibration),
      replace_changed_(replace_changed),
      gate_(gate),
      report_(report) {}

void FilingWriter::begin(std::span<const Filing> filings, const std::set<Path>& folders) {
  filings_ = filings;
  if (std::ranges::any_of(filings, &Filing::is_new)) {
    versions_.emplace(gallery_, calibration_, folders, [&](const Path& path) {
      return folders.contains(path.parent_path()) && is_deleted(path);
    });
  }
  const auto changes_gallery = [](const Filing& filing) {
    return !filing.is_copy && !filing.is_new() &&
           (filing.file.step == PlannedFile::Step::kLink || filing.named_by_hand != 0 ||
            !filing.outdates.empty() || !filing.displaces.empty());
  };
  if (std::ranges::none_of(filings, changes_gallery)) return;
  // Nothing is dropped before all are linked, as two files may have changed places.
  transact(gallery_, [&] {
    Left left;
    for (const Filing& filing : filings | std::views::filter(changes_gallery)) {
      const auto& [stamp, sha256, step, media] = filing.file;
      if (step == PlannedFile::Step::kLink)
        left.push_back(link_file(gallery_, stamp, sha256, media));
      if (filing.named_by_hand != 0)
        record_filing(gallery_, filing.named_by_hand, filing.filed_as, filing.person.since);
      withdraw_earlier_names(gallery_, filing, filing.box, left);
    }
    drop_abandoned(gallery_, left);
  });
}

void FilingWriter::take(const Filing& filing, AnalysedFile photo) {
  if (!photo.flaw.empty()) report_.skipped.push_back({filing.given.path, photo.flaw});
  if (!crowded_.empty() && crowded_filings_.front()->person.name != filing.person.name) finish();
  if (photo.faces.size() > 1) {
    crowded_filings_.push_back(&filing);
    crowded_.push_back(std::move(photo));
  } else {
    batch_.add([this, &filing, photo = std::move(photo)] { store(filing, photo, 0); });
  }
}

// The crowded photos are one change, so that a run that is killed and repeated makes the same
// choices.
void FilingWriter::finish() {
  if (crowded_.empty()) return;
  batch_.commit();
  const Matrix alone =
      embeddings_of(gallery_, sole_faces(gallery_, crowded_filings_.front()->person.name));
  const std::vector<FaceChoice> choices =
      choose_faces(crowded_, alone, MatchRule::for_pairs(calibration_, kAgreementRate));
  batch_.add([this, choices, filings = std::exchange(crowded_filings_, {}),
              photos = std::exchange(crowded_, {})] {
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const auto [face, by_agreement] = choices[i];
      store(*filings[i], photos[i], face);
      report_.choices.push_back({filings[i]->given, photos[i].content.face_count,
                                 photos[i].faces[face].face.box, by_agreement});
    }
  });
}

void FilingWriter::store(const Filing& filing, const AnalysedFile& photo, Index face) {
  const NewFace* own = photo.faces.empty() ? nullptr : &photo.faces[face];
  if (own && !gate_.admits(&filing - filings_.data(), filing.given, *own, report_)) return;
  use_encoder(gallery_, encoder_);
  const MediaId media = store_content(gallery_, photo);
  const std::optional<MediaId> before = link_file(gallery_, photo.file, photo.sha256, media);
  Left left{before};
  const Box box = own ? own->face.box : Box();

  // If someone else's face lay there under this name and was forgotten, enrolling the same again is
  // not asking for them back.
  const auto was_forgotten = [&](const Place& place) {
    return place.filed_as == filing.filed_as && place.holds(box, {});
  };
  bool is_wanted = false;
  if (own) {
    const auto versions = versions_->versions_of(media, photo.content, {own, 1},
                                                 replace_changed_ ? before : std::nullopt);
    carry_over(gallery_, versions, media, photo.content.thumbnail, calibration_, [&] {
      is_wanted = std::ranges::none_of(erased_places(gallery_, media), was_forgotten);
      if (!is_wanted || !faces_at(gallery_, media, box).empty()) return;
      lift_erasure(gallery_, media, box);
      add_face(gallery_, media, *own);
    });
    for (const EarlierVersion& version : versions) {
      unlink_deleted_files(gallery_, version.media);
      left.emplace_back(version.media);
    }
  }
  withdraw_earlier_names(gallery_, filing, box, left);
  if (is_wanted) name_face(gallery_, media, filing, *own);
  report_.added += is_wanted ? 1 : 0;
  drop_abandoned(gallery_, left);
}

}  // namespace facespan
