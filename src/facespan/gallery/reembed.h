#pragma once

#include "facespan/gallery/gallery.h"

namespace facespan {

struct ReembedOptions {
  // Changes over even if photos are out of reach. Their faces keep their labels, but match nothing
  // until a later run finds the photos.
  bool without_missing = false;
};

struct Reembedding {
  Index embedded = 0;
  Index missing = 0;  // Faces that are left without an embedding.
  bool in_use = false;
  std::vector<Skipped> skipped;
};

// Describes every face again from its photo with the reader's encoder, and makes that the
// gallery's. Labels are not touched. Until all is done the gallery goes on with its old encoder,
// and a run that is killed, or finds photos missing, is resumed by the next.
Reembedding reembed(Gallery& gallery, const FaceReader& reader, const ReembedOptions& options = {});

}  // namespace facespan
