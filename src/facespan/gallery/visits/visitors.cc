#include "facespan/gallery/visits/visitors.h"

#include <map>
#include <set>

#include "facespan/core/hash.h"
#include "facespan/face/describe/face_picture.h"
#include "facespan/face/describe/quality.h"
#include "facespan/face/match/match_rule.h"
#include "facespan/gallery/labels/editing.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/media/image_file.h"

namespace facespan {
namespace {

// The share of other strangers' visits that may be erased with a person. It is higher than for the
// faces of photos, as a visit is soon erased anyway.
constexpr double kErasedStrangers = 0.01;

// The face of that person which speaks most for the name. If a user finds that it was someone
// else's, the visit likely was too.
std::optional<FaceId> nearest_face_of(const Gallery& gallery, const std::string& name,
                                      VectorView embedding) {
  const std::vector<FaceId> faces = gallery.faces_of(name);
  const Matrix own = embeddings_of(gallery, faces);
  if (own.cols() != embedding.size()) return std::nullopt;
  Index nearest = 0;
  (own * embedding.transpose()).maxCoeff(&nearest);
  return faces[nearest];
}

Vector embedding_by(const Encoder& encoder, const Visit& visit, const VisitPrint& print) {
  if (print.encoder == encoder.identity().fingerprint) return print.embedding;
  return encoder.embed(decode_image(print.picture),
                       face_in_picture(visit.face, picture_square(visit.face.box)));
}

// Whether an embedding may be of the person whom the `probes` show. What cannot be compared may be.
std::function<bool(VectorView)> likeness_to(std::vector<Vector> probes,
                                            const std::optional<Calibration>& calibration) {
  if (probes.empty()) return [](VectorView) { return false; };
  if (!calibration) return [](VectorView) { return true; };
  const MatchRule rule =
      MatchRule::for_pairs(calibration->lenient(), kErasedStrangers / std::ssize(probes));
  return [rule, probes = std::move(probes)](VectorView embedding) {
    return embedding.size() == 0 || std::ranges::any_of(probes, [&](const Vector& probe) {
             return rule.matches(embedding, probe);
           });
  };
}

}  // namespace

// Not by the rule for naming, which would never again know someone who once got a second number.
std::optional<VisitorId> find_visitor(const Gallery& gallery, const Face& face,
                                      const VisitPrint& print, const Calibration& calibration,
                                      double rate) {
  if (is_too_poor(face)) return std::nullopt;
  std::map<VisitorId, Vector> sums;
  const Timestamp now = timestamp_now();
  for_each_visit(gallery, print.encoder, [&](const VisitRow& row, VectorView embedding) {
    if (row.named_by || !row.visitor || row.expires <= now || embedding.size() == 0) return;
    sums.try_emplace(*row.visitor, Vector::Zero(embedding.size())).first->second += embedding;
  });
  if (sums.empty()) return std::nullopt;
  const auto& [visitor, sum] = *std::ranges::max_element(
      sums, {}, [&](const auto& one) { return print.embedding.dot(one.second.normalized()); });

  // A few count as ten, since one camera's strangers are more alike than the cohort's.
  const auto rule = MatchRule::for_pairs(calibration, rate / std::max<Index>(std::ssize(sums), 10));
  return rule.matches(print.embedding, sum.normalized()) ? std::optional(visitor) : std::nullopt;
}

Visit record_visit(Gallery& gallery, Visit visit, const VisitPrint& print,
                   const Calibration& calibration, double rate) {
  transact(gallery, [&] {
    // Whoever was forgotten since they were named is not stored at all.
    const std::optional<FaceId> face =
        visit.name ? nearest_face_of(gallery, *visit.name, print.embedding) : std::nullopt;
    if (visit.name && !face) throw InputError("its person has just left the gallery");
    if (!face) visit.visitor = find_visitor(gallery, visit.face, print, calibration, rate);
    const bool is_new_visitor = !face && !visit.visitor && !is_too_poor(visit.face);
    visit.id = add_visit(gallery, visit, print, face, is_new_visitor);
    if (is_new_visitor) visit.visitor = visit.id;
  });
  return visit;
}

Edit name_visit(Gallery& gallery, VisitId id, const std::string& name, const Encoder& encoder) {
  Edit edit;
  transact(gallery, [&] {
    const Visit visit = stored_visit(gallery, id);
    if (is_too_poor(visit.face))
      throw InputError("the face of visit {} is {} to match anybody", id, flaw_of(visit.face));
    const VisitPrint print = print_of(gallery, id);
    const Content frame{.fingerprint = sha256(print.picture),
                        .size = cv::Size(cv::Point(visit.face.box.br())),
                        .face_count = 1};
    const NewFace face{visit.face, embedding_by(encoder, visit, print), print.picture};
    FaceId enrolled = 0;
    std::tie(enrolled, edit) = add_named_face(gallery, encoder.identity(), frame, face, name);
    name_visits_by(gallery, visit, enrolled);
  });
  return edit;
}

void reembed_visits(Gallery& gallery, const Encoder& encoder) {
  const std::string fingerprint = encoder.identity().fingerprint;
  std::set<VisitId> stale;
  for_each_visit(gallery, fingerprint, [&](const VisitRow& row, VectorView embedding) {
    if (embedding.size() == 0) stale.insert(row.id);
  });
  if (stale.empty()) return;
  Batch batch(gallery);
  batch.run([&] {
    for (const Visit& visit : list_visits(gallery, 0, count_visits(gallery))) {
      if (!stale.contains(visit.id)) continue;
      const Vector embedding = embedding_by(encoder, visit, print_of(gallery, visit.id));
      batch.add([&, embedding, id = visit.id] {
        set_visit_embedding(gallery, id, fingerprint, embedding);
      });
    }
  });
}

void erase_visits_like(Gallery& gallery, std::span<const FaceId> faces) {
  const std::optional<EncoderIdentity> encoder = gallery.encoder();
  if (!encoder) return;
  const std::set<FaceId> gone(faces.begin(), faces.end());
  std::vector<std::pair<VisitRow, Vector>> unnamed;
  std::vector<VisitRow> erased;
  std::vector<Vector> probes;  // Their own visits too, as those show them as the cameras do.
  for_each_visit(gallery, encoder->fingerprint, [&](const VisitRow& row, VectorView embedding) {
    if (!row.named_by) unnamed.emplace_back(row, embedding);
    if (!row.named_by || !gone.contains(*row.named_by)) return;
    erased.push_back(row);
    if (embedding.size() > 0) probes.emplace_back(embedding);
  });
  for (const Matrix own = unnamed.empty() ? Matrix() : embeddings_of(gallery, faces);
       const auto row : own.rowwise()) {
    if (!row.isZero()) probes.emplace_back(row);
  }

  const auto is_like = likeness_to(std::move(probes), stored_calibration(gallery, *encoder));
  for (const auto& [row, embedding] : unnamed) {
    if (is_like(embedding)) erased.push_back(row);
  }
  std::set<VisitorId> visitors;
  for (const VisitRow& row : erased) {
    drop_visit(gallery, row.id);
    if (row.visitor) visitors.insert(*row.visitor);
  }
  for (const VisitRow& row : unnamed | std::views::keys) {
    if (row.visitor && visitors.contains(*row.visitor)) drop_visit(gallery, row.id);
  }
}

void erase_visits(Gallery& gallery, std::span<const VisitId> visits) {
  if (visits.empty()) return;
  transact(gallery, [&] {
    for (const VisitId id : visits) drop_visit(gallery, id);
  });
  try {
    rewrite_file(gallery);
  } catch (const std::runtime_error& error) {
    throw InputError(
        "the visits are erased, but traces may be left in {}, which could not be written anew: {}",
        gallery.path(), error.what());
  }
}

}  // namespace facespan
