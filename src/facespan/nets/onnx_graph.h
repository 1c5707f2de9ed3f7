#pragma once

// For this module's sources: what RowNet needs to know of an ONNX file.

#include <map>
#include <string>
#include <vector>

namespace facespan {

struct OnnxGraph {
  struct Node {
    std::string operation;
    std::vector<std::string> inputs;
    std::string output;
  };

  struct Tensor {
    std::vector<int> shape;
    std::vector<float> values;  // Meaningless if they are of another type.
  };

  std::vector<Node> nodes;  // Each after those that it reads.
  std::map<std::string, Tensor> weights;
  std::string input;
  std::vector<std::string> outputs;
};

}  // namespace facespan
