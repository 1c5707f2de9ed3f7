#pragma once

// For this folder's sources: whether one named face is rightly named.

#include <unordered_map>

#include "facespan/gallery/search/search.h"

namespace facespan {

struct Suspect {
  LabelChecks::Doubt doubt;
  std::string name;
  bool is_stray = false;  // It is unlike the other faces with that name.
};

// Of a face that fits its person and is near to nobody else: how similar someone's mean would have
// to become to put it in doubt. Every other face has kAlwaysInDoubt.
using Alarms = std::unordered_map<FaceId, float>;
constexpr float kAlwaysInDoubt = -2;

// Sets named faces against the looks of their person's others, and against everyone else.
class FaceChecker {
 public:
  explicit FaceChecker(const GallerySearch& search);  // Which must outlive it.

  const Matcher& matcher() const { return matcher_; }

  void check(int person, const std::function<bool(FaceId)>& wanted, std::vector<Suspect>& suspects,
             Alarms& alarms) const;

 private:
  struct Fit;

  Fit fit_of(const Probe& face, const Looks& others) const;
  std::optional<int> likelier_owner(const Probe& face, const Fit& fit, Ranking others) const;

  const GallerySearch& search_;
  const KnownPeople& people_;
  Matcher matcher_;
  Calibration lenient_;
  float least_similarity_;
  float surely_fitting_;  // So similar a face is no stray at any spacing that a telling one has.

  double least_own_;
  double least_other_;
};

}  // namespace facespan
