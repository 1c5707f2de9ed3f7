#include "facespan/tasks/collections/enroll_in_memory.h"

#include "facespan/core/hash.h"
#include "facespan/core/parallel.h"
#include "facespan/gallery/ingest/enroll_checks.h"
#include "facespan/gallery/ingest/face_choice.h"
#include "facespan/gallery/labels/editing.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/filings.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/tasks/faces/embedded.h"

namespace facespan {
namespace {

AnalysedFile photo_behind(const FileResult& embedded) {
  AnalysedFile photo;
  if (embedded.faces.empty()) return photo;
  for (const FaceResult& one : embedded.faces)
    photo.faces.push_back(NewFace::unseen(one.face, one.embedding));

  // An appearance in a video has no photo, and is known by its embedding.
  const FaceResult& first = embedded.faces.front();
  const PhotoSource source =
      embedded.source.value_or(PhotoSource{sha256(fmt::to_string(fmt::join(first.embedding, " "))),
                                           cv::Size(cv::Point(first.face.box.br()))});
  photo.content = {.fingerprint = source.fingerprint,
                   .size = source.size,
                   .face_count = static_cast<int>(photo.faces.size())};
  return photo;
}

}  // namespace

Enrollment enroll_in_memory(Engine& engine, const std::string& person, const Inputs& photos) {
  const FaceAnalyser analyser = engine.analyser();
  const std::shared_ptr<const Calibration> calibration = engine.calibration();
  check_embedded(engine, photos);

  const auto analyse_whole = [&](const TaggedImage& photo) {
    return analyse_pixels({photo, photo.size()}, analyser);
  };
  // All are read first, so that a wrong one changes nothing.
  std::vector<AnalysedFile> read(photos.size());
  parallel_for(std::ssize(photos), [&](Index i) {
    try {
      read[i] = photos[i].embedded ? photo_behind(*photos[i].embedded)
                                   : analyse_whole(photos[i].read_tagged());
    } catch (const PhotoError& error) {
      throw PhotoError(photos[i].name(i), error.cause());
    }
  });

  const std::shared_ptr<Gallery> gallery = engine.gallery_made_if_missing();
  const auto agreement = MatchRule::for_pairs(*calibration, kAgreementRate);
  std::map<FaceId, LabelledPhoto> enrolled;
  Enrollment report;
  transact(*gallery, [&] {
    for (Index i = 0; i < std::ssize(read); ++i) {
      const auto& [file, sha256, content, faces, flaw] = read[i];
      const LabelledPhoto given{photos[i].name(i), person};
      if (!flaw.empty()) report.skipped.push_back({given.path, flaw});
      if (faces.empty()) {
        report.without_face.push_back(given);
        continue;
      }
      FaceChoice choice;
      if (faces.size() > 1) {
        choice = choose_faces({&read[i], 1}, embeddings_of(*gallery, sole_faces(*gallery, person)),
                              agreement)
                     .front();
        report.choices.push_back(
            {given, content.face_count, faces[choice.face].face.box, choice.by_agreement});
      }
      const NewFace& face = faces[choice.face];
      const auto [id, edit] =
          add_named_face(*gallery, analyser.encoder().identity(), content, face, person);
      ++(edit.faces > 0 ? report.added : report.already_enrolled);
      enrolled.emplace(id, given);
    }
  });
  if (!enrolled.empty())
    engine.searching(
        [&](const GallerySearch& search) { check_enrolled(search, enrolled, report); });
  skip_people_without_a_face(*gallery, report);
  return report;
}

}  // namespace facespan
