#pragma once

// For this folder's sources: which of the unnamed faces around a person are theirs.

#include "facespan/gallery/search/search.h"

namespace facespan {

// What a search at one false match rate goes by. `search` must outlive it.
struct ChainRules {
  ChainRules(const GallerySearch& search, double rate);

  Matcher matcher;
  MatchRule sure;  // A face that passes this too counts as if it were named.
  MatchRule fit;   // For a face that links lead to.
  double link_rate;
  float least_standing;  // Of two faces that are linked.
  float least_link;      // No two that are less similar are.
};

// Those of the faces `near` that pass for the person, and those that the name spreads to from
// them. A face passes only for the person nearest to it, also if it was said not to be them, as a
// refusal must make no other name easier.
std::vector<Hit> follow_chains(const GallerySearch& search, const ChainRules& rules, int person,
                               std::span<const FaceId> near);

}  // namespace facespan
