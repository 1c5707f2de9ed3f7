#include "facespan/learn/conv_net.h"

#include "facespan/core/parallel.h"
#include "facespan/core/testing.h"
#include "facespan/learn/conv_objective.h"
#include "facespan/learn/distortions.h"
#include "facespan/learn/linear_algebra.h"
#include "facespan/learn/winograd.h"

namespace facespan {
namespace {

Matrix noise(Index rows, Index columns, Random& random) {
  Matrix values(rows, columns);
  for (float& value : values.reshaped()) value = std::normal_distribution<float>()(random);
  return values;
}

constexpr Grid kGrid{12, 10, 1};

// Noise with a bright bar somewhere: lying for class 0, upright for class 1.
std::pair<Matrix, Labels> bars(Index count, Seed seed) {
  Random random = random_stream(seed);
  Matrix samples = 0.1F * noise(count, kGrid.values(), random);
  Labels labels{.classes = 2};
  for (Index i = 0; i < count; ++i) {
    Eigen::Map<Matrix> picture(samples.row(i).data(), kGrid.height, kGrid.width);
    picture.block(1 + random() % 4, 1 + random() % 6, i % 2 == 0 ? 1 : 5, i % 2 == 0 ? 5 : 1)
        .array() += 1;
    labels.of_row.push_back(static_cast<int>(i % 2));
  }
  return {samples, labels};
}

const ConvNetOptions kSmall{.channels = {8, 16}, .epochs = 6, .learning_rate = 0.02};

TEST(ConvNet, TheGradientMatchesFiniteDifferences) {
  Random random = random_stream(1);
  const ConvLayout layout({6, 5, 2}, {3, 4});
  ConvStack stack(layout, 4, ConvStack::Use::kTraining);
  const Vector parameters = 0.5F * noise(1, count_parameters(layout, 3), random);
  const Matrix samples = noise(4, 6 * 5 * 2, random);
  const Matrix targets = noise(4, 3, random).cwiseAbs();
  const Matrix kept = 3 * noise(4, 4, random).cwiseAbs();
  const auto cost_at = [&](const Vector& point) {
    return conv_cost(layout, stack, point, samples, targets, kept);
  };

  constexpr float kStep = 1e-3F;
  Vector numeric(parameters.size());
  for (Index i = 0; i < parameters.size(); ++i) {
    const Vector step = kStep * Vector::Unit(parameters.size(), i);
    numeric(i) = (cost_at(parameters + step).cost - cost_at(parameters - step).cost) / (2 * kStep);
  }
  const Vector gradient = cost_at(parameters).gradient;
  for (const ConvLayout::Layer& layer : layout.layers) {
    const auto part = Eigen::seqN(layer.weights, layer.weight_count() + 2 * layer.channels);
    EXPECT_LT((gradient(part) - numeric(part)).norm(), 0.02 * numeric(part).norm());
  }
  EXPECT_THAT(gradient.tail(15), MatrixNear(numeric.tail(15).eval(), 0.005F));
}

RC_GTEST_PROP(ConvNet, WinogradsTilesGiveTheSumsThatDefineAConvolution, (Seed seed)) {
  Random random = random_stream(seed);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  const auto [width, height, depth] = Grid{up_to(14), up_to(14), 8 * up_to(2)};
  const int channels = 8 * up_to(2);
  const int samples = up_to(30);
  const Matrix input = noise(samples * height * width, depth, random);
  const Matrix weights = noise(9 * depth, channels, random);
  const Matrix slope = noise(input.rows(), channels, random);

  Matrix output = Matrix::Zero(input.rows(), channels);
  Matrix input_slope = Matrix::Zero(input.rows(), depth);
  Matrix weight_slope = Matrix::Zero(weights.rows(), channels);
  for (int tap = 0; tap < 9; ++tap) {
    const int down = tap / 3 - 1;
    const int across = tap % 3 - 1;
    Matrix shifted = Matrix::Zero(input.rows(), depth);
    const Matrix passed_back = row_products(slope, weights.middleRows(tap * depth, depth));
    for (int pixel = 0; pixel < input.rows(); ++pixel) {
      const int x = pixel % width + across;
      const int y = pixel / width % height + down;
      if (x < 0 || x >= width || y < 0 || y >= height) continue;
      shifted.row(pixel) = input.row(pixel + down * width + across);
      input_slope.row(pixel + down * width + across) += passed_back.row(pixel);
    }
    output += product(shifted, weights.middleRows(tap * depth, depth));
    weight_slope.middleRows(tap * depth, depth) = product(shifted.transpose(), slope);
  }

  WinogradConvolution tiles({{width, height, depth}, channels}, samples);
  std::array found{slope, input, weights};
  tiles.forward(input.data(), weights.data(), found[0].data());
  tiles.backward(input.data(), slope.data(), found[1].data(), found[2].data());
  RC_ASSERT(found[0].isApprox(output, 1e-4F));
  RC_ASSERT(found[1].isApprox(input_slope, 1e-4F));
  RC_ASSERT(found[2].isApprox(weight_slope, 1e-4F));
}

TEST(ConvNet, LearnsShapesWhereverTheyLie) {
  const auto [samples, labels] = bars(300, 1);
  const auto [fresh, truth] = bars(100, 2);
  const ConvNet net = ConvNet::fit(samples, kGrid, labels, kSmall);
  EXPECT_EQ(best_classes(net.scores(fresh)), truth.of_row);
  EXPECT_EQ(ConvNet::load(net.save()).scores(fresh), net.scores(fresh));
}

TEST(ConvNet, AResumedRunOnOtherThreadsEndsWhereAnUnbrokenOneDoes) {
  const auto [samples, labels] = bars(600, 1);
  std::vector<Tensors> saved;
  const ConvNet whole =
      ConvNet::fit(samples, kGrid, labels, kSmall,
                   {.save = [&](const Tensors& state, bool) { saved.push_back(state); }});
  set_thread_count(1);
  int epochs_run = 0;
  const ConvNet resumed = ConvNet::fit(samples, kGrid, labels, kSmall,
                                       {saved.at(3), [&](const Tensors&, bool) { ++epochs_run; }});
  set_thread_count(0);
  EXPECT_EQ(epochs_run, 2);
  EXPECT_EQ(resumed.save().entries(), whole.save().entries());
}

RC_GTEST_PROP(ConvNet, AMirrorReversesEachRow, (Seed seed)) {
  Random random = random_stream(seed);
  const Matrix picture = noise(kGrid.height, kGrid.width, random);
  const Matrix reversed = picture.rowwise().reverse();
  const Vector seen =
      distorted(Vector::Map(picture.data(), picture.size()), kGrid, true, 0, random);
  RC_ASSERT(seen.isApprox(Vector::Map(reversed.data(), reversed.size())));
}

TEST(ConvNet, LearnsTheSharesOfSoftLabels) {
  const auto [samples, labels] = bars(300, 1);
  Matrix shares(samples.rows(), 2);
  for (Index i = 0; i < shares.rows(); ++i)
    shares.row(i) = labels.of_row[i] == 0 ? Vector{{0.7F, 0.3F}} : Vector{{0.1F, 0.9F}};
  ConvNetOptions options = kSmall;
  options.smoothing = 0;
  const ConvNet net = ConvNet::fit(samples, kGrid, labels, options, {}, {shares});
  EXPECT_LT((net.scores(samples) - shares).cwiseAbs().mean(), 0.07);
}

TEST(ConvNet, RebalancingDividesTheOddsByThoseOfTheTargets) {
  const auto odds = [](double rebalance) {
    const auto [samples, labels] = bars(64, 1);
    const Matrix shares = Vector{{0.2F, 0.8F}}.replicate(samples.rows(), 1);
    ConvNetOptions options = kSmall;
    options.rebalance = rebalance;
    const Matrix scores =
        ConvNet::fit(samples, kGrid, labels, options, {}, {shares}).scores(samples);
    return scores(0, 0) / scores(0, 1);
  };
  EXPECT_NEAR(odds(0.5) / odds(0), 2, 1e-3);
}

TEST(ConvNet, FineTuningKeepsWhatWasLearnt) {
  const auto [samples, labels] = bars(300, 1);
  const ConvNet start = ConvNet::fit(samples, kGrid, labels, kSmall);
  ConvNetOptions options = kSmall;
  options.epochs = 1;
  options.learning_rate = 1e-8;
  const ConvNet tuned = ConvNet::fit(samples, kGrid, labels, options, {}, {.start = &start});
  EXPECT_THAT(tuned.parameters(), MatrixNear(start.parameters(), 1e-5F));
}

TEST(ConvNet, ABlurSpreadsAPointAsAGaussianDoes) {
  Matrix picture = Matrix::Zero(kGrid.height, kGrid.width);
  picture(5, 6) = 1;
  const Vector values = blurred(Vector::Map(picture.data(), picture.size()), kGrid, 1);
  const auto spread = Matrix::Map(values.data(), kGrid.height, kGrid.width);
  EXPECT_NEAR(spread.sum(), 1, 1e-5);
  EXPECT_NEAR(spread(5, 6), 1 / (2 * std::numbers::pi), 1e-3);
  EXPECT_NEAR(spread(4, 8) / spread(5, 6), std::exp(-2.5), 1e-5);
}

TEST(ConvNet, ImagesTooLargeForMemoryAreRefused) {
  EXPECT_THAT([] { ConvNetOptions{}.validate({900, 900, 3}); }, FailsWith("resize"));
}

}  // namespace
}  // namespace facespan
