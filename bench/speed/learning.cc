// facespan's side of the jobs on matrices. It runs in the folder that inputs.py fills.
//
//   learning JOB TIMES      TIMES repeats the training rows

#include <map>

#include "facespan/data/read_dataset.h"
#include "facespan/evaluate/tuning.h"
#include "facespan/face/match/templates.h"
#include "facespan/learn/conv_net.h"
#include "facespan/learn/knn.h"
#include "facespan/learn/pca.h"
#include "facespan/learn/ridge_classifier.h"
#include "facespan/learn/svm.h"
#include "timing.h"

namespace facespan {
namespace {

// On huge pages, as NumPy lays its arrays.
Matrix read_matrix(const std::string& name, Index times = 1) {
  std::ifstream file(name + ".f32", std::ios::binary);
  std::array<Index, 2> shape{};
  file.read(reinterpret_cast<char*>(shape.data()), sizeof shape);
  const auto [rows, columns] = shape;
  Matrix matrix = large_matrix(rows * times, columns);
  file.read(reinterpret_cast<char*>(matrix.data()), rows * columns * Index{sizeof(float)});
  for (Index copy = 1; copy < times; ++copy)
    matrix.middleRows(copy * rows, rows) = matrix.topRows(rows);
  return matrix;
}

struct Samples {
  explicit Samples(const std::string& name, Index times = 1) : rows(read_matrix(name, times)) {
    const Matrix classes = read_matrix(name + "-labels", times);
    labels = {{classes.data(), classes.data() + classes.size()},
              static_cast<int>(classes.maxCoeff()) + 1};
  }

  double accuracy(MatrixView scores) const {
    return as_row(best_classes(scores)).cwiseEqual(as_row(labels.of_row)).cast<double>().mean();
  }

  Matrix rows;
  Labels labels;
};

// Times `fit`, and tests what it returns on the set of that name.
template <class Fit>
void report_classifier(const std::string& name, Fit fit) {
  report(fit, [&](const auto& model) {
    const Samples test(name + "-test");
    return test.accuracy(model.scores(test.rows));
  });
}

void eigenfaces(Index /*times*/) {
  const Samples training("orl");
  report([&] { return Pca::fit(training.rows, {.components = {40}}); },
         [&](const Pca& pca) {
           const Samples test("orl-test");
           return test.accuracy(Knn::fit(pca.transform(training.rows), training.labels)
                                    .scores(pca.transform(test.rows)));
         });
}

void counts(Index /*times*/) {
  const Dataset data = read_dataset("orl");
  const Split split = make_splits(data, data.all_rows(), SplitRule::parse("first:5")).front();
  const Pipeline pipeline = Pipeline::parse("pca(components=range(1, 100)) | knn");
  const Workspace workspace(data);
  report([&] { return tune(workspace, pipeline, split.training, {}); },
         [](const Tuning& tuning) { return std::ranges::max(tuning.options[0].validation); });
}

void ridge(Index /*times*/) {
  const Samples training("orl");
  std::vector<double> lambdas(16);
  for (int i = 0; i < 16; ++i) lambdas[i] = std::pow(10, -2 + 0.4 * i);
  report_classifier("orl", [&] {
    const Matrix targets = TargetCodes().encode(training.labels);
    const RidgePath path(training.rows, targets, Intercept::kFree);
    const std::vector<Matrix> left_out = path.leave_out(training.labels.rows_by_group(), lambdas);
    const auto error = [&](const Matrix& outputs) { return (outputs - targets).squaredNorm(); };
    const double best = lambdas[std::ranges::min_element(left_out, {}, error) - left_out.begin()];
    return RidgeClassifier::fit(training.rows, training.labels, {.ridge = {.lambda = best}});
  });
}

void pca(Index times) {
  const Samples training("fer", times);
  report([&] { return Pca::fit(training.rows, {.components = {150}}); },
         [](const Pca& fitted) { return fitted.variances().sum() / fitted.total_variance(); });
}

void mlp(Index times) {
  const Samples training("fer", times);
  report_classifier("fer", [&] {
    return NeuralNet::fit(training.rows, training.labels,
                          {.hidden = {200}, .epochs = 1, .validation = 0});
  });
}

void cnn(Index /*times*/) {
  const Samples training("fer");
  report_classifier("fer", [&] {
    return ConvNet::fit(training.rows, {48, 48, 1}, training.labels, {.epochs = 1});
  });
}

void svm(Index /*times*/) {
  const Samples training("codes");
  report_classifier("codes", [&] { return Svm::fit(training.rows, training.labels); });
}

void csv(Index /*times*/) {
  report([] { return read_dataset("fer2013.csv"); },
         [](const Dataset& data) {
           double sum = 0;
           for (const Sample& sample : data.samples) sum += cv::sum(sample.pixels)[0];
           return sum;
         });
}

void search(Index /*times*/) {
  const Matrix templates = read_matrix("million");
  const Matrix queries = read_matrix("queries");
  report([&] { return nearest_people(templates, queries, 10); },
         [](const std::vector<Ranking>& rankings) {
           double sum = 0;
           for (const Resemblance& one : rankings | std::views::join) sum += one.person;
           return sum;
         });
}

}  // namespace
}  // namespace facespan

int main(int /*count*/, char** arguments) try {
  using namespace facespan;
  const std::map<std::string, void (*)(Index)> jobs{{"eigenfaces", eigenfaces},
                                                    {"counts", counts},
                                                    {"ridge", ridge},
                                                    {"pca", pca},
                                                    {"mlp", mlp},
                                                    {"cnn", cnn},
                                                    {"svm", svm},
                                                    {"csv", csv},
                                                    {"search", search}};
  use_given_threads();
  jobs.at(arguments[1])(std::stoi(arguments[2]));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
