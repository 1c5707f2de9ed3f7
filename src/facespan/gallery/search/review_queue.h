#pragma once

#include <unordered_map>

#include "facespan/gallery/search/search.h"
#include "facespan/gallery/store/embeddings.h"

namespace facespan {

// Whom there are suggestions for. Judging every unnamed face of a large gallery takes seconds, so
// it keeps its verdicts, and judges again only the faces near to a person who has changed.
class ReviewQueue {
 public:
  // The people with about how many suggestions as their `faces`, the most first.
  std::vector<Person> update(const GallerySearch& search);

 private:
  struct Guess {
    std::optional<std::string> name;
    float similarity = 0;
    float reach = -INFINITY;  // People whose mean is less similar played no part.
    std::vector<std::string> refused;
    When taken;
  };

  // It differs when a person's faces or dates do.
  struct Summary {
    Vector mean;
    When born;
    float stages = 0;

    bool operator==(const Summary&) const = default;
  };

  using Guesses = std::unordered_map<FaceId, Guess>;

  Matrix take_changed_templates(const EnrolledPeople& people);
  static Guess guess(const GallerySearch& search, const Matcher& matcher, const UnnamedFaces& batch,
                     Index row, Ranking shortlist);
  Guesses guess_all(const GallerySearch& search);

  Guesses guesses_;
  std::unordered_map<std::string, Summary> people_;
  float least_threshold_ = 0;  // It stands for the calibration.
};

}  // namespace facespan
