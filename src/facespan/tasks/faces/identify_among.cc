#include "facespan/core/advice.h"
#include "facespan/core/text.h"
#include "facespan/face/describe/quality.h"
#include "facespan/gallery/labels/editing.h"
#include "facespan/tasks/engine.h"
#include "facespan/tasks/faces/embedded.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {
namespace {

// As a gallery would have them: one person for all spellings of a name, and no face that is too
// poor.
EnrolledPeople people_among(const Candidates& candidates, Engine& engine) {
  const FaceAnalyser analyser = engine.analyser();
  std::map<std::string, std::pair<std::string, LookGatherer>> gathered;
  for (const auto& [name, photos] : candidates) {
    check_name(name);
    if (photos.empty()) throw InputError("the candidate {} has no face", clean_name(name));
    check_embedded(engine, photos);
    for (Index i = 0; i < std::ssize(photos); ++i) {
      const auto [face, embedding] = main_face_of(photos[i], i, analyser);
      if (is_too_poor(face)) continue;
      gathered.try_emplace(name_key(name), clean_name(name), LookGatherer())
          .first->second.second.add(embedding);
    }
  }

  EnrolledPeople people;
  people.known.templates.resize(std::ssize(gathered), engine.embedding_length());
  people.known.looks.resize(gathered.size());
  for (auto& [key, person] : gathered) {
    people.known.set(static_cast<int>(people.keys.size()), std::move(person.second));
    people.names.push_back(person.first);
    people.keys.push_back(key);
  }
  return people;
}

}  // namespace

FaceResult Recognizer::identify_among(const Input& face, const Candidates& candidates,
                                      const AmongOptions& options) {
  validate_false_match_rate(options.false_match_rate);
  if (options.top < 0) throw InputError("cannot list the nearest {} people", options.top);
  if (options.people < std::ssize(candidates)) {
    throw InputError("{} counts everyone whom the {} were chosen from, so it cannot be {}",
                     option_text("people"), counted(std::ssize(candidates), "candidate"),
                     options.people);
  }
  check_embedded(*engine_, {face});
  const auto [main, embedding] = main_face_of(face, 0, engine_->analyser());
  const auto people = std::make_shared<EnrolledPeople>(people_among(candidates, *engine_));
  people->known.unlisted = options.people - std::ssize(people->names);
  const Identifier identifier(people, *engine_->calibration(), options.false_match_rate,
                              options.top);
  return {.face = main, .identity = identifier.identify(PhotoFaces{{main}, embedding}).front()};
}

}  // namespace facespan
