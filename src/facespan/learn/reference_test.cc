// Agreement with what scikit-learn computes on the demo faces (tools/reference_values.py): photos 1
// to 5 train, and 6 to 10 test.

#include <fmt/ranges.h>

#include "facespan/core/installation.h"
#include "facespan/core/json.h"
#include "facespan/core/testing.h"
#include "facespan/learn/kernel_pca.h"
#include "facespan/learn/knn.h"
#include "facespan/learn/lda.h"
#include "facespan/learn/neural_net.h"
#include "facespan/learn/pca.h"
#include "facespan/learn/ridge_classifier.h"
#include "facespan/learn/svm.h"

namespace facespan {
namespace {

constexpr Index kWidth = 92;
constexpr Index kPixels = kWidth * 112;

Matrix read_faces(int first_photo) {
  Matrix faces(200, kPixels);
  for (int row = 0; row < 200; ++row) {
    const std::string bytes = read_file(
        share_folder() / fmt::format("demo-faces/s{}/{}.pgm", 1 + row / 5, first_photo + row % 5));
    const char* pixels = bytes.data() + bytes.size() - kPixels;
    float* values = faces.row(row).data();
    for (Index i = 0; i < kPixels; ++i) values[i] = static_cast<unsigned char>(pixels[i]) / 255.0F;
  }
  return faces;
}

class Orl : public testing::Test {
 protected:
  void SetUp() override {
    reference = Json::parse(read_file(Path(FACESPAN_FIXTURES) / "orl.json"));
    training = read_faces(1);
    test = read_faces(6);
    for (int row = 0; row < 200; ++row) people.of_row.push_back(row / 5);
  }

  // As the reference lists them: "s5/10:40 s10/10:38".
  static std::string mistakes(const Matrix& scores) {
    const std::vector<int> best = best_classes(scores);
    std::vector<std::string> list;
    for (int row = 0; row < 200; ++row) {
      if (best[row] == row / 5) continue;
      list.push_back(fmt::format("s{}/{}:{}", 1 + row / 5, 6 + row % 5, 1 + best[row]));
    }
    return fmt::format("{}", fmt::join(list, " "));
  }

  static int wrong(const Matrix& scores) {
    return static_cast<int>(std::ranges::count(mistakes(scores), ':'));
  }

  template <class Method>
  Matrix nearest(const Method& method, DistanceMetric metric = DistanceMetric::kEuclidean) const {
    return Knn::fit(method.transform(training), people, {.metric = metric})
        .scores(method.transform(test));
  }

  static void expect_close(const Matrix& values, const Json& expected, double share) {
    for (Index i = 0; i < std::ssize(expected); ++i) {
      EXPECT_NEAR(std::abs(values(0, i)), expected[i], share * expected[i].get<double>()) << i;
    }
  }

  static double mean_square(const Matrix& a, const Matrix& b) {
    return (a - b).cast<double>().squaredNorm() / static_cast<double>(a.size());
  }

  Json reference;
  Matrix training;
  Matrix test;
  Labels people{.classes = 40};
};

const std::map<std::string, Intercept> kIntercepts{{"free_intercept", Intercept::kFree},
                                                   {"penalised_bias", Intercept::kPenalized}};

std::vector<double> lambdas_of(const Json& results) {
  std::vector<double> lambdas;
  for (const auto& item : results.items()) lambdas.push_back(std::stod(item.key()));
  return lambdas;
}

TEST_F(Orl, NearestNeighbourOnPixels) {
  const std::map<std::string, DistanceMetric> metrics{{"euclidean", DistanceMetric::kEuclidean},
                                                      {"cityblock", DistanceMetric::kL1},
                                                      {"cosine", DistanceMetric::kCosine}};
  for (const auto& [name, metric] : metrics) {
    EXPECT_EQ(mistakes(Knn::fit(training, people, {.metric = metric}).scores(test)),
              reference["nearest"][name]["errors"].get<std::string>());
  }
}

TEST_F(Orl, PcaSpectrum) {
  const Json& expected = reference["pca"];
  const Pca pca = Pca::fit(training);

  EXPECT_EQ(pca.axes().rows(), 199);
  EXPECT_NEAR(pca.total_variance(), expected["total_variance"], 0.025);
  expect_close(pca.variances(), expected["explained_variance"], 1e-4);
  expect_close(pca.transform(test), expected["abs_code_of_s1_6"], 1e-4);
  for (const auto& item : expected["components_for_variance"].items()) {
    EXPECT_EQ(Pca::fit(training, {.variance = std::stod(item.key())}).axes().rows(),
              item.value().get<Index>());
  }
}

TEST_F(Orl, Eigenfaces) {
  for (const auto& item : reference["pca"]["by_k"].items()) {
    const Json& expected = item.value();
    const Components count{std::stoi(item.key())};
    const Pca plain = Pca::fit(training, {.components = count});
    const Pca white = Pca::fit(training, {.components = count, .whiten = true});

    EXPECT_EQ(mistakes(nearest(plain)), expected["nn"]["errors"].get<std::string>());
    EXPECT_EQ(mistakes(nearest(white, DistanceMetric::kCosine)),
              expected["nn_whitened_cosine"]["errors"].get<std::string>());
    EXPECT_NEAR(mean_square(white.reconstruct(white.transform(test)), test), expected["test_mse"],
                5e-7);
  }
}

TEST_F(Orl, KernelPca) {
  const std::map<std::string, KernelKind> kinds{{"rbf", KernelKind::kGaussian},
                                                {"poly", KernelKind::kPolynomial}};
  for (const auto& [name, kind] : kinds) {
    const Json& expected = reference["kernel_pca"][name];
    const KernelPca pca = KernelPca::fit(
        training, {.components = {40}, .kernel = {.kind = kind, .gamma = expected["gamma"]}});

    expect_close(pca.eigenvalues(), expected["eigenvalues"], 1e-4);
    expect_close(pca.transform(test), expected["abs_code_of_s1_6"], 1e-4);
    EXPECT_EQ(mistakes(nearest(pca)), expected["nn"]["errors"].get<std::string>());
  }
}

TEST_F(Orl, Fisherfaces) {
  const Pca pca = Pca::fit(training);
  const Matrix training_codes = pca.transform(training);
  const Matrix test_codes = pca.transform(test);
  for (const Index size : {40, 60, 80}) {
    const Json& expected = reference["fisherfaces"][std::to_string(size)];
    training = training_codes.leftCols(size);
    test = test_codes.leftCols(size);
    const Lda lda = Lda::fit(training, people);

    expect_close(lda.separations(), expected["eigenvalues"], 1e-3);
    EXPECT_EQ(mistakes(nearest(lda)), expected["nn"]["errors"].get<std::string>());
    EXPECT_EQ(mistakes(nearest(lda, DistanceMetric::kCosine)),
              expected["nn_cosine"]["errors"].get<std::string>());
  }
}

TEST_F(Orl, FisherfacesStayRightWhereTheTextbookRecipeGets83) {
  const int eigenfaces_wrong = 200 - reference["pca"]["by_k"]["40"]["nn"]["correct"].get<int>();
  EXPECT_LE(wrong(nearest(Lda::fit(training, people))), eigenfaces_wrong);

  const Pca pca = Pca::fit(training, {.components = {160}});
  training = pca.transform(training);
  test = pca.transform(test);
  EXPECT_LE(wrong(nearest(Lda::fit(training, people))), eigenfaces_wrong);
}

TEST_F(Orl, Ridge) {
  const Matrix targets = TargetCodes().encode(people);
  for (const auto& [name, intercept] : kIntercepts) {
    for (const auto& item : reference["ridge"][name].items()) {
      const Json& expected = item.value();
      const Ridge ridge = Ridge::fit(training, targets, {std::stod(item.key()), intercept});
      const Matrix outputs = ridge.predict(test);

      EXPECT_EQ(mistakes(TargetCodes().scores(outputs)), expected["errors"].get<std::string>())
          << name << item.key();
      EXPECT_NEAR(ridge.weights().cast<double>().norm(), expected["weight_norm"], 1e-3);
      for (int i = 0; i < 3; ++i) {
        EXPECT_NEAR(outputs(0, i), expected["first_scores_of_s1_6"][i], 1e-3);
      }
    }
  }
}

TEST_F(Orl, RidgePathAndLeaveOneOut) {
  const Matrix targets = TargetCodes().encode(people);
  for (const auto& [name, intercept] : kIntercepts) {
    const Json& results = reference["ridge"][name];
    const RidgePath path(training, targets, intercept);
    const std::vector<Matrix> tested = path.predict(test, lambdas_of(results));
    const std::vector<Matrix> left = path.leave_out(people.rows_by_group(), lambdas_of(results));

    std::size_t i = 0;
    for (const Json& expected : results) {
      EXPECT_NEAR(mean_square(tested[i], targets), expected["test_mse"], 1e-5) << name << i;
      EXPECT_NEAR(mean_square(left[i], targets), expected["loo_mse"], 1e-5) << name << i;
      EXPECT_EQ(wrong(left[i]), expected["loo_errors"].get<int>()) << name << i;
      ++i;
    }
  }
}

TEST_F(Orl, Completion) {
  const auto half = [](const Matrix& faces, Index side) {
    Matrix result(faces.rows(), kPixels / 2);
    for (Index line = 0; line < 112; ++line) {
      result.middleCols(line * 46, 46) = faces.middleCols(line * kWidth + side * 46, 46);
    }
    return result;
  };
  const Matrix left = half(training, 0);
  const Matrix right = half(training, 1);
  for (const auto& [name, intercept] : kIntercepts) {
    const Json& results = reference["completion"][name];
    const RidgePath path(left, right, intercept);
    const std::vector<Matrix> tested = path.predict(half(test, 0), lambdas_of(results));
    const std::vector<Matrix> out = path.leave_out(people.rows_by_group(), lambdas_of(results));

    std::size_t i = 0;
    for (const Json& expected : results) {
      EXPECT_NEAR(std::sqrt(mean_square(tested[i], half(test, 1))), expected["rmse"], 2e-5);
      EXPECT_NEAR(std::sqrt(mean_square(out[i], right)), expected["loo_rmse"], 2e-5);
      ++i;
    }
  }
}

TEST_F(Orl, SoftmaxRegression) {
  for (const std::string c : {"0.01", "1", "100"}) {
    const Json& expected = reference["logistic"]["C=" + c];
    NeuralNetOptions options = NeuralNetOptions::logistic();
    options.lambda = 1 / std::stod(c);
    const NeuralNet net = NeuralNet::fit(training, people, options);

    EXPECT_NEAR(200 * net.history().back().training_cost / expected["objective"].get<double>(), 1,
                1e-3);
    EXPECT_NEAR(net.weights(0).cast<double>().norm() / expected["weight_norm"].get<double>(), 1,
                1e-3);
    const std::string errors = expected["errors"];
    if (expected["min_margin"] > 5e-3) {
      EXPECT_EQ(mistakes(net.scores(test)), errors) << c;
    } else {  // An image lies nearer to a tie than the solver's tolerance.
      EXPECT_NEAR(wrong(net.scores(test)), std::ranges::count(errors, ':'), 1) << c;
    }
  }
}

TEST_F(Orl, Svm) {
  const std::map<std::string, KernelKind> kinds{{"linear", KernelKind::kLinear},
                                                {"rbf", KernelKind::kGaussian}};
  for (const auto& [name, kind] : kinds) {
    const Json& expected = reference["svm"][name];
    const Matrix scores =
        Svm::fit(training, people, {.c = expected["C"], .kernel = {.kind = kind, .gamma = 0.001}})
            .scores(test);

    EXPECT_EQ(mistakes(scores), expected["errors"].get<std::string>());
    EXPECT_NEAR(scores(0, 0), expected["decision_for_s1_6"], 1e-3);
  }
}

}  // namespace
}  // namespace facespan
