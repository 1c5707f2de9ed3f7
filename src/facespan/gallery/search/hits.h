#pragma once

// For this folder's sources: the steps that searches are made of.

#include "facespan/gallery/search/chains.h"

namespace facespan {

// Finds the faces that are a person's, at one false match rate. What it is given must outlive it.
class HitFinder {
 public:
  HitFinder(const GallerySearch& search, double rate);

  std::vector<Hit> named_hits_of(int person) const;
  std::vector<Hit> unnamed_hits_of(int person) const;

  // The latter for each person, but from one pass over the unnamed faces that are not hidden.
  void for_each_person(const std::function<void(int person, std::vector<Hit>)>& take) const;

 private:
  const GallerySearch& search_;
  ChainRules rules_;
  float least_;  // What is less like each of a person's looks will not pass for them.
};

// Gives `take` each face with its greatest similarity to the rows of `sought`.
void for_each_similarity(const Gallery& gallery, MatrixView sought,
                         const std::function<void(FaceId, float)>& take);

// The faces that are at least so similar to one of the rows of `sought`.
std::vector<FaceId> faces_near(const Gallery& gallery, MatrixView sought, float least);

// A person's template, and the direction of each of their looks.
Matrix directions_of(const KnownPeople& people, int person);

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
