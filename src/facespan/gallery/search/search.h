#pragma once

#include <map>

#include "facespan/gallery/results.h"
#include "facespan/gallery/search/enrolled_people.h"

namespace facespan {

// The false match rate of the suggestions that are worth a question. A wrong question costs a key,
// and a missed face more.
constexpr double kAskingRate = 0.003;

// Exact searches of every face in a gallery. They read the embeddings as a stream, and so take
// little memory however many there are.
//
// A `rate` is the share of other people's faces that may be listed. By default it is 0.001, or less
// in a gallery so large that this would list more than ten of them.
struct GallerySearch {
  // The faces that have the name, and the unnamed ones that are like them or linked to such, unless
  // they are more like someone else's or were said not to be this person. Throws InputError for an
  // unknown name.
  Found find_person(const std::string& name, std::optional<double> rate = {}) const;

  // That for each person who can be compared, less the unnamed faces that are hidden.
  std::map<std::string, Found> find_everyone(std::optional<double> rate = {}) const;

  // The unnamed faces of find_person(), also if their files are gone or they were called no face.
  // Chained ones are held to a stricter rate.
  std::vector<Hit> unnamed_faces_of(const std::string& name, double rate) const;

  // Likewise, but also those that are more like someone else, or share a photo with a
  // likelier one.
  std::vector<Hit> unnamed_faces_like(const std::string& name, double rate) const;

  // The faces that are like this one, named or not, and all those of the person whom it is known to
  // show. One that is too poor is like none.
  Found find_face(const EmbeddedFace& sought, const std::optional<std::string>& person,
                  std::optional<double> rate = {}) const;

  // The unnamed faces that may be the person's: first those whose answer would settle others, and
  // then the likeliest. Each yes adds to the person's looks, and each no also rules out the faces
  // that are more like it than like the person.
  Found suggest(const std::string& name, double rate) const;
  std::map<std::string, Found> suggest_for_everyone(double rate) const;  // Who is not hidden.

  // Those that are worth a question, and then the long shots.
  Found next_questions(const std::string& name) const;

  // For each group of faces, the clearest first, the person whom it resembles most, if it does so
  // clearly. That is nobody who is hidden, or whom one of the faces was said not to be.
  std::vector<std::optional<std::string>> likely_names(
      std::span<const std::vector<FaceId>> groups) const;

  const Gallery& gallery;
  const EnrolledPeople& people;
  const Calibration& calibration;
};

// The person's faces, those least like their others first.
std::vector<FaceId> least_likely_first(const Gallery& gallery, const std::string& name);

}  // namespace facespan
