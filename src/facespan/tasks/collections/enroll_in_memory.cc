#include "facespan/tasks/collections/enroll_in_memory.h"

#include "facespan/core/hash.h"
#include "facespan/core/parallel.h"
#include "facespan/gallery/ingest/enroll_checks.h"
#include "facespan/gallery/ingest/enroll_gate.h"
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

// That of the photo's person. Null if it has no face.
const NewFace* own_face(const Gallery& gallery, const AnalysedFile& photo,
                        const LabelledPhoto& given, const MatchRule& agreement,
                        Enrollment& report) {
  if (!photo.flaw.empty()) report.skipped.push_back({given.path, photo.flaw});
  if (photo.faces.empty()) report.without_face.push_back(given);
  if (photo.faces.size() < 2) return photo.faces.empty() ? nullptr : &photo.faces.front();
  const auto [face, by_agreement] =
      choose_faces({&photo, 1}, embeddings_of(gallery, sole_faces(gallery, given.label)), agreement)
          .front();
  report.choices.push_back(
      {given, photo.content.face_count, photo.faces[face].face.box, by_agreement});
  return &photo.faces[face];
}

}  // namespace

Enrollment enroll_in_memory(Engine& engine, const std::string& person, const Inputs& photos,
                            const EnrollOptions& options) {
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

  const PeopleIndex people = engine.has_gallery() ? engine.people_index() : PeopleIndex();
  const std::shared_ptr<Gallery> gallery = engine.gallery_to_enroll_in(options);
  const auto agreement = MatchRule::for_pairs(*calibration, kAgreementRate);
  return EnrollGate::run(*gallery, options, [&](const EnrollGate& gate) {
    Enrollment report;
    transact(*gallery, [&] {
      for (Index i = 0; i < std::ssize(read); ++i) {
        const LabelledPhoto given{photos[i].name(i), person};
        const NewFace* face = own_face(*gallery, read[i], given, agreement, report);
        if (face == nullptr || !gate.admits(i, given, *face, report)) continue;
        const auto [id, edit] =
            add_named_face(*gallery, analyser.encoder().identity(), read[i].content, *face, person);
        ++(edit.faces > 0 ? report.added : report.already_enrolled);
        report.faces.push_back(
            {i, given,
             edit.faces > 0 ? Enrollment::Status::kAdded : Enrollment::Status::kAlreadyEnrolled,
             id});
      }
    });
    check_enrolled(*gallery, people, *calibration, report);
    skip_people_without_a_face(*gallery, report);
    return report;
  });
}

}  // namespace facespan
