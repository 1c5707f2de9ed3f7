#pragma once

// What a stage is. To add one, write a file in stages/ and name it in stages/list.h.

#include <functional>
#include <map>
#include <memory>
#include <variant>

#include "facespan/body/clip.h"
#include "facespan/core/error.h"
#include "facespan/face/describe/encoder.h"
#include "facespan/face/detect/detector.h"
#include "facespan/learn/gradient_check.h"
#include "facespan/learn/tensors.h"
#include "facespan/pipeline/arguments.h"
#include "facespan/pipeline/training_set.h"

namespace facespan {

class Network;

// One sample is of no use, as when it shows no face. The others go on.
class SampleError : public InputError {
 public:
  using InputError::InputError;
};

// One image on its way to becoming a vector.
struct Specimen {
  Image image;

  // Where the face is in `photo`: noted by the stage that finds it, or known beforehand.
  Image photo;
  std::optional<Face> face;

  ClipView clip;  // In place of all the above, for a descriptor that reads a body.
};

// Each is loaded only for a pipeline with a stage that asks for it.
struct Networks {
  std::shared_ptr<const Detector> detector;
  std::shared_ptr<const Encoder> encoder;
  std::map<std::string, std::shared_ptr<const Network>> named;
  std::map<std::string, std::shared_ptr<const Encoder>> named_encoders;  // Those that embed faces.

  // The face encoder of that name, or with none `encoder`. Null for a network of another kind.
  std::shared_ptr<const Encoder> encoder_named(const std::string& name) const {
    if (name.empty()) return encoder;
    return named_encoders.contains(name) ? named_encoders.at(name) : nullptr;
  }
};

// Image to image. It must treat left and right alike, as `mirror` is applied after all of them.
struct Filter {
  std::function<Specimen(const Specimen&, const Networks&)> apply;
  bool finds_face = false;
  bool mixes_halves = false;  // Each half of its output depends on the other half of its input.
};

// What a descriptor of bodies asks of a clip.
struct BodyNeeds {
  bool fingers = false;
  bool a_throw = false;  // Then it describes an event, and not any stretch of time.
  bool ball = false;
};

// Image or clip to vector.
struct Descriptor {
  using Describe = std::function<Vector(const Specimen&, const Networks&)>;

  Describe describe;

  // Set if it aligns a face for an encoder. It then stands in for `describe` in a pipeline that
  // finds no face, and `describe` is unset if that is its only use.
  Describe describe_crop;

  bool gives_pixels = false;
  std::string network;            // One that it needs in Networks::named.
  std::optional<BodyNeeds> body;  // Set if it reads Specimen::clip. It may then give NaN.
};

// Training only: adds each image's mirror image.
struct Mirror {};

// Training only: changes the training rows once they are vectors.
struct Augmenter {
  std::function<TrainingSet(const TrainingSet&)> apply;
  bool only_picks_rows = false;  // Then it may also stand among the image stages.
  std::string follows;           // A stage that must come before it.
};

// What a Learner learnt.
class Fitted {
 public:
  virtual ~Fitted() = default;

  // Vectors; for an estimator, a score per class or the hidden pixels.
  virtual Matrix apply(MatrixView samples) const = 0;
  virtual Tensors save() const = 0;
};

using FittedPointer = std::shared_ptr<const Fitted>;

// Any class with save(), load() and one of transform(), scores() and predict(), as a Fitted.
template <class Method>
struct FittedAs : Fitted {
  explicit FittedAs(Method fitted) : method(std::move(fitted)) {}

  Matrix apply(MatrixView samples) const override {
    if constexpr (requires { method.transform(samples); }) {
      return method.transform(samples);
    } else if constexpr (requires { method.scores(samples); }) {
      return method.scores(samples);
    } else {
      return method.predict(samples);
    }
  }
  Tensors save() const override { return method.save(); }

  Method method;
};

template <class Method>
FittedPointer as_fitted(Method method) {
  return std::make_shared<FittedAs<Method>>(std::move(method));
}

template <class Method>
FittedPointer load_as(const Tensors& tensors) {
  return as_fitted(Method::load(tensors));
}

// At most how large the training set will be when it reaches a stage.
struct Extent {
  Index rows = 0;
  Index width = 0;
  int classes = 0;
};

// What an estimator's scores are. Higher is always better, so a distance is kept negated.
struct ScoreKind {
  std::string name;
  bool negated = false;
};

// Cheap routes through many values of one option, for tuning. A stage may have none.
struct Shortcut {
  std::string option;

  // For a transform whose output is the first columns of its output at the option's largest value:
  // how many, at most.
  std::function<Index(const Fitted& widest)> columns;

  // For an estimator: its outputs at each value. `sweep` gives a row for each query. `leave_out`
  // puts before those a row for each training row, from a fit without that row's group.
  using Values = std::span<const double>;
  using Sweep = std::function<std::vector<Matrix>(const TrainingSet&, MatrixView queries, Values)>;
  Sweep sweep;
  Sweep leave_out;
};

// Vector to vector, fitted on the training rows; or the estimator that ends a pipeline.
struct Learner {
  std::function<FittedPointer(const TrainingSet&)> fit;
  std::function<FittedPointer(const Tensors&)> load;

  // Set for estimators only.
  std::function<ScoreKind(int classes)> score_kind;

  // Refuses before any long work what fit() would refuse later, and returns at most how wide its
  // output is. Unset, it refuses nothing and keeps the width.
  std::function<Index(const Extent&)> check;

  Shortcut shortcut;

  bool fills_gaps = false;    // It takes NaN, and gives none.
  bool needs_pixels = false;  // fit() is then sure of TrainingSet::shape.
  bool keeps_pixels = false;  // Each output column stands for its input column.
  bool fits_nothing = false;  // Then it may stand inside a join, and load() needs no tensors.

  // Set for an estimator that can complete images: loads what it fitted for that.
  std::function<FittedPointer(const Tensors&)> load_completer;

  // Set for an estimator that learns by backpropagation.
  std::function<GradientCheck(const TrainingSet&)> check_gradient;
};

using Operation = std::variant<Filter, Descriptor, Mirror, Augmenter, Learner>;

struct Stage {
  std::string name;
  std::string summary;

  // Reads the arguments. It does no other work, and must succeed when none is given.
  std::function<Operation(Arguments&)> make;
};

}  // namespace facespan
