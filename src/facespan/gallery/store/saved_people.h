#pragma once

// A copy of what naming needs of a large gallery, so that a short command need not read every face.

#include "facespan/face/match/looks.h"
#include "facespan/gallery/store/changes.h"

namespace facespan {

// Makes the table `saved_people`, and the triggers that empty it. It needs the table `changes`.
extern const char* const kSavedPeople;

struct SavedPerson {
  std::string key;
  std::string name;
  Vector face_template;
  Matrix bystanders;
  std::vector<int> seen_with;  // By their places in the list.
  Looks looks;
};

struct SavedPeople {
  ChangeMark mark;  // They are as they were then.
  std::vector<SavedPerson> people;
};

std::optional<SavedPeople> saved_people(const Gallery& gallery);

// Only if the gallery is still at their mark, and can be written without waiting.
void save_people(const Gallery& gallery, const SavedPeople& saved);

}  // namespace facespan
