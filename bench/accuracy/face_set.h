#pragma once

// A labelled set of faces, and how often the rule for strangers errs on it.

#include <functional>

#include "facespan/data/labelled_photos.h"
#include "facespan/face/match/matcher.h"

namespace facespan {

using Degradation = std::function<Image(const Image&)>;

// The main face of each photo. A photo with none has an embedding of zeros, and counts as a miss
// but as no stranger.
struct FaceSet {
  std::vector<Path> paths;
  std::vector<Face> faces;
  LabelledEmbeddings all;

  static FaceSet of(const FaceAnalyser& analyser, std::span<const LabelledPhoto> photos,
                    const Degradation& degrade = {});

  bool has_face(Index row) const { return faces[row].confidence > 0; }
};

struct Share {
  Index hits = 0;
  Index count = 0;

  void add(bool hit) {
    hits += hit ? 1 : 0;
    ++count;
  }
  std::string text(int digits = 1) const;  // In per cent; empty if it counts nothing.
};

struct Rates {
  Share strangers;  // Who pass.
  Share known;      // Who pass, under their own name.
};

// As `verify` judges two of its rows.
bool verified(const FaceSet& set, const MatchRule& rule, Index first, Index second);

// Over all pairs of the photos with a face, or of every `step`th from `first`.
Rates verification(const FaceSet& set, const Calibration& calibration, Index first = 0,
                   Index step = 1);

struct Galleries {
  int people = 1;
  int photos_each = 1;
  const FaceSet* others = nullptr;  // Twenty of its people are enrolled too.
  const FaceSet* probes = nullptr;  // The set's photos again, to be tried in their place.
};

// Over random galleries, with one other photo of each person in the set. Empty if fewer than four
// people would be left as strangers.
Rates identification(const FaceSet& set, const Calibration& calibration,
                     const Galleries& galleries);

// By pairs of faces: the share of those in one cluster that are of one person, and the reverse.
std::pair<Share, Share> clustering(const FaceSet& set, const Calibration& calibration);

}  // namespace facespan
