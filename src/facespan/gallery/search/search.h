#pragma once

#include "facespan/face/describe/analyser.h"
#include "facespan/face/match/calibration.h"
#include "facespan/gallery/results.h"

namespace facespan {

// Exact searches of every face in a gallery. They read the embeddings as a stream, and so take
// little memory however many there are.

// A `rate` is the share of other people's faces that may be listed. By default it is 0.001, or less
// in a gallery so large that this would list more than ten of them.

// The faces that have the name, and the unnamed ones that are like them, unless they are more like
// someone else's or were said not to be this person. Throws InputError for an unknown name.
Found find_person(const Gallery& gallery, const std::string& name, const Calibration& calibration,
                  std::optional<double> rate = {});

// The unnamed ones of those, also if their files are gone or they were called no face.
std::vector<Hit> unnamed_faces_of(const Gallery& gallery, const std::string& name,
                                  const Calibration& calibration, double rate);

// Likewise, but also those that are more like someone else, or share a photo with a likelier one.
std::vector<Hit> unnamed_faces_like(const Gallery& gallery, const std::string& name,
                                    const Calibration& calibration, double rate);

// The faces that are like this one, named or not. One that is too poor is like none.
Found find_face(const Gallery& gallery, const EmbeddedFace& sought, const Calibration& calibration,
                std::optional<double> rate = {});

// The unnamed faces worth asking "is this NAME?" about, the likeliest first. Each yes sharpens the
// template, and each no also rules out the faces that are more like it than like the person.
Found suggest(const Gallery& gallery, const std::string& name, const Calibration& calibration);

// The people for whom suggest() likely has faces, with about how many in place of their own, the
// most first.
std::vector<Person> people_to_ask_about(const Gallery& gallery, const Calibration& calibration);

// The person's faces, those least like their others first.
std::vector<FaceId> least_likely_first(const Gallery& gallery, const std::string& name);

// For each group of faces, the person whom it resembles most, if it does so clearly.
std::vector<std::optional<std::string>> likely_names(const Gallery& gallery,
                                                     std::span<const std::vector<FaceId>> groups,
                                                     const Calibration& calibration);

}  // namespace facespan
