#pragma once

#include "facespan/tasks/learning/evaluate.h"

namespace facespan {

struct DemoOptions {
  Path out = "facespan-demo";
  bool builtin = false;
  Seed seed = 0;
};

// Some of the demo's people are enrolled, and named in their other photos. The rest are strangers.
struct Demo {
  static constexpr int kKnownPeople = 30;
  static constexpr int kEnrolledEach = 5;

  std::string encoder;  // kBuiltin also if the networks could not be downloaded.
  Index known_photos = 0;
  Index named_rightly = 0;
  Index left_unknown = 0;
  Index stranger_photos = 0;
  Index strangers_named = 0;
  Path picture;  // Of every answer.

  // Of eigenfaces, Fisherfaces and the encoder on the same splits.
  PipelineEvaluation comparison;
};

Demo run_demo(const DemoOptions& options);

}  // namespace facespan
