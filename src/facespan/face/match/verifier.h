#pragma once

#include "facespan/face/describe/analyser.h"
#include "facespan/face/match/match_rule.h"

namespace facespan {

// Whether the two pass the rule. One that is too poor is like nobody.
Verdict verify_faces(const EmbeddedFace& first, const EmbeddedFace& second, const MatchRule& rule);

}  // namespace facespan
