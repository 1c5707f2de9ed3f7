#pragma once

// The encoders that filled a gallery, and their calibrations.

#include "facespan/face/match/calibration.h"
#include "facespan/gallery/gallery.h"

namespace facespan {

using EncoderId = std::int64_t;

// Makes it the encoder in use. Throws InputError if another filled the gallery.
void use_encoder(Gallery& gallery, const EncoderIdentity& identity);

// The steps of a change to another encoder, whose embeddings lie beside the old ones until the
// last.
EncoderId add_encoder(Gallery& gallery, const EncoderIdentity& identity);
std::vector<FaceId> faces_not_embedded_by(const Gallery& gallery, EncoderId encoder,
                                          bool or_stale = false);  // By photo.
bool set_embedding(Gallery& gallery, FaceId face, EncoderId encoder, const Vector& embedding,
                   bool may_replace);
void keep_only_encoder(Gallery& gallery, EncoderId encoder);

std::optional<Calibration> stored_calibration(const Gallery& gallery,
                                              const EncoderIdentity& encoder);
void set_calibration(Gallery& gallery, const EncoderIdentity& encoder,
                     const Calibration& calibration);

// Only if it has none for that encoder, or an outdated one, and only if it can be written.
void adopt_calibration(const Gallery& gallery, const EncoderIdentity& encoder,
                       const Calibration& calibration);

}  // namespace facespan
