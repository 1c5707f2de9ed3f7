#pragma once

// For this folder's sources: the steps that searches are made of.

#include "facespan/gallery/results.h"
#include "facespan/gallery/search/enrolled_people.h"

namespace facespan {

// The faces that are at least so similar to `sought`.
std::vector<FaceId> faces_near(const Gallery& gallery, VectorView sought, float least);

// Judges which faces are whose, at one false match rate. A face can pass only for the person
// nearest to it, also if it was said not to be them, as a refusal must make no other name easier.
// What it is given must outlive it.
class HitFinder {
 public:
  HitFinder(const Gallery& gallery, const EnrolledPeople& people, const Calibration& calibration,
            double rate);

  // The faces with the person's name, and the unnamed ones that pass for them.
  std::vector<Hit> hits_of(int person) const;

  // Likewise for each person, but from one pass over the unnamed faces that are not hidden.
  void for_each_person(const std::function<void(int person, std::vector<Hit>)>& take) const;

 private:
  std::vector<Hit> hits_among(std::span<const FaceId> near, int person) const;

  const Gallery& gallery_;
  const std::vector<std::string>& names_;
  Matcher matcher_;
  MatchRule sure_;
  float least_;  // What is less like a person's first template will not pass for their second.
};

// Best first. A person is in a photo once: as the face with their name if there is one, or else as
// the best. `named` is sorted.
void rank_one_per_photo(std::vector<Hit>& hits, std::span<const FaceId> named = {});

// The clear faces that were said not to be one person.
class Refusals {
 public:
  Refusals(const Gallery& gallery, const std::string& name);

  // Whether the face is more like one of them than its `similarity` to the person.
  bool rule_out(FaceId face, float similarity) const;

 private:
  const Gallery& gallery_;
  Matrix embeddings_;
};

}  // namespace facespan
