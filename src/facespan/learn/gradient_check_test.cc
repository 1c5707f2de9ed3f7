#include "facespan/learn/gradient_check.h"

#include "facespan/core/testing.h"
#include "facespan/learn/conv_net.h"

namespace facespan {
namespace {

constexpr Grid kCheckedGrid{9, 7, 3};

std::pair<Matrix, Labels> rows_to_check(int classes) {
  Random random = random_stream(1);
  Matrix samples(25, kCheckedGrid.values());
  for (float& value : samples.reshaped())
    value = std::uniform_real_distribution<float>(0, 255)(random);
  Labels labels{.classes = classes};
  for (int row = 0; row < samples.rows(); ++row) labels.of_row.push_back(row % 5 % classes);
  return {samples, labels};
}

TEST(GradientCheck, SeesAMistakeInOneLayersBiases) {
  // The gradient of half the squared length is the point itself.
  const auto error_of = [](const Vector& gradient) {
    Random random = random_stream(1);
    const std::array<ParameterBlock, 2> layers{{{0, 1, 1}, {2, 1, 1}}};
    return compare_gradients([](const Eigen::VectorXd& at) { return at.squaredNorm() / 2; },
                             Vector{{30, 40, 3, 4}}, gradient, layers, 5, random)
        .error;
  };
  EXPECT_LT(error_of(Vector{{30, 40, 3, 4}}), 1e-6);
  EXPECT_NEAR(error_of(Vector{{30, 40, 3, 0}}), 4.0 / (3 + 5), 1e-5);
  EXPECT_EQ(error_of(Vector{{NAN, 40, 3, 4}}), 1);
}

TEST(GradientCheck, EveryFullyConnectedNetPasses) {
  for (const int classes : {2, 3}) {
    const auto [samples, labels] = rows_to_check(classes);
    EXPECT_LT(NeuralNet::check_gradient(samples, labels, NeuralNetOptions::logistic()).error, 1e-5);
    for (const Activation activation :
         {Activation::kSigmoid, Activation::kTanh, Activation::kRelu}) {
      for (const OutputLayer output : {OutputLayer::kSigmoid, OutputLayer::kSoftmax}) {
        for (const Optimizer optimizer : {Optimizer::kAdam, Optimizer::kConjugateGradient}) {
          const NeuralNetOptions options{.hidden = {6, 4},
                                         .activation = activation,
                                         .output = output,
                                         .lambda = 3,
                                         .class_weight = ClassWeight::kBalanced,
                                         .optimizer = optimizer};
          EXPECT_LT(NeuralNet::check_gradient(samples, labels, options).error, 1e-5);
        }
      }
    }
  }
}

TEST(GradientCheck, TheConvolutionalNetPasses) {
  const auto [samples, labels] = rows_to_check(3);
  const GradientCheck check =
      ConvNet::check_gradient(samples, kCheckedGrid, labels, {.channels = {4, 6}});
  EXPECT_LT(check.error, 1e-4);
  EXPECT_GT(std::abs(check.numerical.front()), 1e-5);
}

}  // namespace
}  // namespace facespan
