#pragma once

#include <string>
#include <vector>

#include "facespan/data/dataset.h"
#include "facespan/evaluate/roc.h"

namespace facespan {

// Who each sample of a set is, and in which category.
struct Roster {
  std::vector<std::string> categories;  // In natural order; empty if the set has none.
  std::vector<PairSide> sides;          // Of each row.

  // In a set with no identities, each sample is a person of its own.
  static Roster of(const Dataset& data);
};

// What is drawn anew to say how sure a figure is: whole people, or else groups, or else samples
// with their copies.
struct Clusters {
  std::vector<int> of_row;
  bool are_people = false;

  static Clusters of(const Dataset& data);
};

// Throws InputError for more than anyone could read the results of.
void require_few_categories(std::span<const std::string> categories);

// Whether the classes' names show them to be no people, but expressions, digits or "the rest".
bool names_no_people(const Dataset& data);

// Whether the classes seem to be people, and the samples photos of them.
bool shows_people(const Dataset& data);

// Each of our words for samples and classes, with the one for photos of people; phrases first.
std::span<const std::pair<std::string_view, std::string_view>> words_for_people();

// `text`, which must hold none of the user's, in those words if `of_people`.
std::string worded(std::string text, bool of_people);

}  // namespace facespan
