#pragma once

// For this module's sources: a network as RowNet runs it.

#include <optional>

#include "facespan/nets/onnx_graph.h"
#include "facespan/nets/row_kernels.h"

namespace facespan {

struct RowLayers {
  // Value 0 is the picture, and value i + 1 is what layer i makes.
  struct Layer {
    RowOperation operation = RowOperation::kDense;
    std::vector<int> sources;
    int channels = 0;
    int side = 1;
    bool rectifies = false;
    std::vector<float> weights;  // As in RowJob.
  };

  struct Output {
    std::string name;
    int value = 0;
    bool is_probability = false;  // It goes through a sigmoid.
    int first_channel = 0;
    int channels = 0;
  };

  // Nothing unless the graph has only the layers of YuNet: 1 x 1 and depthwise 3 x 3 convolutions,
  // a dense 3 x 3 one that halves, pooling and upsampling by two, and sums. It reads no attributes
  // of theirs, so compare the results with another engine's before you rely on them.
  static std::optional<RowLayers> of(const OnnxGraph& graph);

  // As bytes and back, for this same program.
  std::string encoded() const;
  static RowLayers decode(std::string_view bytes);

  int channels_of(int value) const { return value == 0 ? 3 : layers[value - 1].channels; }
  int depth_of(int value) const;  // With their padding.

  std::vector<Layer> layers;
  std::vector<Output> outputs;
};

}  // namespace facespan
