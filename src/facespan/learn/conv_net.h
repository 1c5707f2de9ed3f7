#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "facespan/learn/conv_stack.h"
#include "facespan/learn/labels.h"
#include "facespan/learn/neural_net.h"
#include "facespan/learn/tensors.h"

namespace facespan {

struct ConvNetOptions {
  std::vector<int> channels = {32, 64, 128, 160};  // Of each block; see ConvLayout.
  int epochs = 30;
  int batch = 128;  // Rounded up to a multiple of 32.

  // Adam's rate rises to this over the first 15 % of the steps, then falls in a line to zero.
  double learning_rate = 0.004;
  double weight_decay = 0.1;  // Decoupled (Loshchilov and Hutter, 2019).
  double dropout = 0.2;       // Of the features that reach the last layer.
  double smoothing = 0.1;     // The share of each target that is spread over all classes.
  ClassWeight class_weight = ClassWeight::kNone;

  // Each time that a sample is used, it is shifted and zoomed by up to this share of its size, and
  // turned by up to twice as many radians.
  double shift = 0.08;
  bool mirror = true;  // Mirrors half of the samples, and scores a sample with its mirror image.

  // Half of the samples are also blurred, by a Gaussian of up to this many pixels, as a small face
  // is once it is enlarged.
  double blur = 0;

  // Half are also lit anew: from one side, by up to this share, and with a gamma within e^+-this.
  double lighting = 0;

  // Once trained, each class's probability is divided by its share of the targets to this power.
  // That gives rare classes their due, and at 1 takes all classes to be equally common.
  double rebalance = 0;

  bool bfloat16 = true;  // Trains in it where the processor is faster so. Scoring never does.
  Seed seed = 0;

  // Throws InputError naming the field, or if the net would be too large for samples on `grid`.
  void validate(Grid grid) const;
};

// Lets training go on where an earlier run with the same samples and options stopped. The result is
// that of an unbroken run.
struct Checkpoints {
  std::optional<Tensors> last;
  std::function<void(const Tensors&, bool finished)> save;  // After each epoch, if set.
};

class ConvNet;

// What a net may learn from besides the labels.
struct ConvNetPriors {
  Matrix soft_labels;  // A row of probabilities for each sample, as its target; or empty.

  // A net of the same channels to fine-tune. Its last layer is kept if it has as many classes.
  const ConvNet* start = nullptr;
};

// A small convolutional net in the manner of VGG (Simonyan and Zisserman, 2015), with batch
// normalisation (Ioffe and Szegedy, 2015). Immutable, so threads may share one.
class ConvNet {
 public:
  static ConvNet fit(MatrixView samples, Grid grid, const Labels& labels,
                     const ConvNetOptions& options = {}, const Checkpoints& checkpoints = {},
                     const ConvNetPriors& priors = {});

  // Of the cross-entropy on a few of the samples, at random weights and in single precision.
  static GradientCheck check_gradient(MatrixView samples, Grid grid, const Labels& labels,
                                      const ConvNetOptions& options = {});

  // m x values -> m x classes: probabilities.
  [[nodiscard]] Matrix scores(MatrixView samples) const;

  // Means over each epoch's distorted samples. It is not saved.
  const std::vector<Epoch>& history() const { return history_; }

  const std::vector<int>& channels() const { return channels_; }
  const Vector& parameters() const { return parameters_; }

  Tensors save() const;
  static ConvNet load(const Tensors& tensors);

 private:
  ConvNet() = default;

  Grid grid_;
  std::vector<int> channels_;
  bool mirror_ = false;
  Vector parameters_;  // The stack's, then the last layer's: see conv_objective.h.
  Vector statistics_;
  std::vector<Epoch> history_;
};

}  // namespace facespan
