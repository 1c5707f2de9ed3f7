#pragma once

#include <variant>

#include "facespan/tasks/bodies/naming.h"
#include "facespan/tasks/bodies/timeline.h"
#include "facespan/tasks/input.h"
#include "facespan/tasks/learning/presence.h"

namespace facespan {

struct PredictOptions {
  std::optional<int> top;   // Classes to rank; by default, as in PredictionOptions.
  Path out;                 // A folder for the completed pictures, or a PCA's reconstructions.
  DataOptions reading;      // For files of samples.
  NetworkOptions networks;  // For a model that is tried on every face.
  NamingOptions naming;     // For a model of actions.
};

// What a model says of one sample, photo, frame or video. Which answer it is follows from the
// model.
struct Predicted {
  struct Sample {
    Prediction prediction;
    Path picture;  // Where its picture was written, if it has one.
  };

  // A model with a positive class is tried on every face, if it finds faces itself or gets a video.
  struct EveryFace {
    Presence presence;
    std::optional<Frame> frame;  // Without its image.
  };

  struct Failure {
    std::string cause;
    bool in_part = false;  // The answers for the rest of the video came before.
  };

  Path path;
  std::string sample;  // As in Query.
  Index input = 0;     // The position of the input that it is, or lies in.
  std::variant<Sample, EveryFace, Timelines, Failure> answer;
  PassedOver passed_over;  // Of the whole batch, with its last answer.
};

using TakePredicted = std::function<void(const Predicted&)>;

// The inputs are photos, videos, folders and files of samples. The answers come in their order.
void predict(const TrainedModel& trained, const Inputs& inputs, const PredictOptions& options,
             const TakePredicted& take, const std::function<void(const Path&)>& on_camera = {});

// For a model of numbers, with a sample in each row.
void predict(const TrainedModel& trained, MatrixView rows, const PredictOptions& options,
             const TakePredicted& take);

}  // namespace facespan
