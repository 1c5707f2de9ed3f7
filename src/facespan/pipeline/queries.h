#pragma once

#include <functional>
#include <span>
#include <vector>

#include "facespan/data/read_dataset.h"
#include "facespan/pipeline/model.h"

namespace facespan {

// One thing that a model is asked about: a photo, or a sample of a table or an array file.
struct Query {
  Path path;
  std::string sample;  // "line 12"; empty for a photo.
  Path relative;       // A name for what is written about it: "ada/1.jpg", "faces.csv/line 12".

  // Reads it, and gives the model's input. Throws SampleError or PhotoError.
  std::function<Vector()> describe;
};

struct Queries {
  std::vector<Query> all;
  std::vector<Skipped> skipped;
  PassedOver passed_over;
};

// Whether it is a table or a file of arrays.
bool holds_samples(const Path& path);

// The input is a photo, a folder of photos, or a file of samples that read_dataset() reads. For a
// model that was trained on a CSV of numbers it is such a CSV, whose columns are found by name and
// which needs no labels. For a model of bodies it may also be a video or a file of keypoints.
// `model` must outlive the queries.
Queries list_queries(const Model& model, const Path& input, const DataOptions& options);

}  // namespace facespan
