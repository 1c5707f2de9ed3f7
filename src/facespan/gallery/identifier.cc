#include "facespan/gallery/identifier.h"

#include <ranges>

#include "facespan/core/error.h"

namespace facespan {
namespace {

KnownFaces checked_faces(const Gallery& gallery, const Encoder& encoder,
                         const IdentifierOptions& options) {
  options.validate();
  gallery.check_encoder(encoder.identity());
  KnownFaces known = gallery.known_faces();
  if (known.names.empty()) {
    throw InputError("the gallery has nobody in it; add people with 'facespan enroll'");
  }
  return known;
}

}  // namespace

void IdentifierOptions::validate() const {
  validate_false_match_rate(false_match_rate);
  if (top < 0) throw InputError("cannot list the nearest {} people", top);
}

Identifier::Identifier(const Gallery& gallery, const FaceReader& reader,
                       const Calibration& calibration, const IdentifierOptions& options)
    : Identifier(checked_faces(gallery, reader.encoder(), options), reader, calibration, options) {}

Identifier::Identifier(KnownFaces known, FaceReader reader, const Calibration& calibration,
                       const IdentifierOptions& options)
    : reader_(std::move(reader)),
      names_(std::move(known.names)),
      matcher_(known.faces, calibration, options.false_match_rate),
      top_(options.top) {}

std::vector<NamedFace> Identifier::identify(const Image& photo) const {
  return identify(reader_.read(photo));
}

NamedFace Identifier::identify(const Track& track) const {
  return identify(PhotoFaces{{track.looks.front().face}, track.embedding()}).front();
}

std::vector<NamedFace> Identifier::identify(const PhotoFaces& found) const {
  std::vector<NamedFace> faces;
  for (const Match& match : matcher_.match(found.embeddings, top_)) {
    const Resemblance& best = match.nearest.front();
    NamedFace face{.face = found.faces[faces.size()],
                   .similarity = best.similarity,
                   .threshold = match.threshold};
    if (match.named) face.name = names_[best.person];
    for (const Resemblance& other : match.nearest | std::views::take(top_)) {
      face.top.push_back({names_[other.person], other.similarity});
    }
    faces.push_back(std::move(face));
  }
  return faces;
}

}  // namespace facespan
