#pragma once

#include <set>
#include <span>

#include "facespan/face/match/looks.h"
#include "facespan/face/match/templates.h"

namespace facespan {

// A face that is compared with people.
struct Probe {
  Vector embedding;
  When taken;
};

// The people whom faces are compared with, and what their photos show of who is someone else.
struct KnownPeople {
  // So many people, whose mean is nearest to a face, are compared with it look by look.
  static constexpr Index kShortlist = 12;

  Matrix templates;  // A row for each, of all their photos.
  // For each, or empty: the embeddings of unnamed faces that share a photo with them.
  std::vector<Matrix> bystanders;
  // Those who share a photo, or whom a user has told apart; in both orders.
  std::set<std::pair<int, int>> distinct;
  // For each, or empty. Whoever has one photo and no date of birth has none but their template.
  std::vector<Looks> looks;
  // If these are only the nearest to a face, how many others there are.
  Index unlisted = 0;

  // With no dates and no bystanders.
  static KnownPeople of(const LabelledEmbeddings& faces);

  // Sets the template and the looks of a person for whom both have room.
  void set(int person, LookGatherer gathered);

  Vector template_for(int person, const Probe& face) const;
  bool is_unborn_at(int person, const When& taken) const;

  // A shortlist in the order of template_for(), and those last whom the date rules out.
  [[nodiscard]] Ranking refined(Ranking shortlist, const Probe& face) const;

  // For each face, at least the `count` people who are nearest, if there are so many.
  [[nodiscard]] std::vector<Ranking> rank(MatrixView faces, std::span<const When> taken = {},
                                          Index count = kShortlist) const;
};

}  // namespace facespan
