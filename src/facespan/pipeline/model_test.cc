#include "facespan/core/testing.h"
#include "facespan/pipeline/model_file.h"
#include "facespan/pipeline/registry.h"
#include "facespan/pipeline/safetensors.h"
#include "facespan/pipeline/testing.h"
#include "facespan/pipeline/trials.h"

namespace facespan {
namespace {

using testing::ElementsAre;

const std::vector<std::string> kPipelines{
    "knn(k=3, metric=chi_square)",
    "mirror | equalize | (hog(4) + lbp(1, 2) + gabor(2, 4, 4)) | standardize | ridge",
    "illumination | pca(10, whiten=true) | lda | knn(metric=cosine)",
    "oversample | noise | kernel_pca(8, kernel=poly) | normalize | logistic",
    "undersample | nystroem(10) | svm(kernel=linear, c=100)",
    "gray | resize(8) | svm",
    "mlp(hidden=(16, 8), epochs=60, learning_rate=0.01)"};

std::string saved_bytes(const Model& model) {
  const ScratchFolder folder;
  save_model({model}, folder / "model");
  return read_file(folder / "model");
}

TrainedModel loaded(const std::string& bytes) {
  const ScratchFolder folder;
  write_file(folder / "model", bytes);
  return load_model(folder / "model");
}

TEST(Model, LearnsAndPredictsExactlyTheSameAfterReloading) {
  const Dataset data = patterned_images(4, 12, 4);
  const Workspace workspace(data);
  const Rows test = every(data, 2, 1);
  for (const std::string& text : kPipelines) {
    const Model model = fit_model(workspace, Pipeline::parse(text), every(data, 2, 0));
    const Model reloaded = loaded(saved_bytes(model)).model;
    const Matrix inputs = workspace.inputs(model.pipeline, test);

    EXPECT_EQ(best_classes(model.scores(inputs)), data.labels(test)) << text;
    EXPECT_THAT(reloaded.scores(inputs), MatrixNear(model.scores(inputs), 0)) << text;
    EXPECT_THAT(reloaded.describe(data.image(1)), MatrixNear(Vector(inputs.row(0)), 0)) << text;
  }
}

TEST(Model, DependsOnTheSeedAndOnNoRowOutsideTraining) {
  const Dataset data = patterned_images(3, 8);
  Dataset altered = data;
  for (const Index row : every(data, 2, 1)) altered.samples[row] = data.samples[1];
  const auto bytes = [&](const Dataset& from, const std::string& text, Seed seed) {
    const Workspace workspace(from);
    workspace.usable(Pipeline::parse(text), from.all_rows());
    return saved_bytes(
        fit_model(workspace, Pipeline::parse(text), every(data, 2, 0), {.seed = seed}));
  };
  for (const std::string& text : kPipelines)
    EXPECT_TRUE(bytes(data, text, 1) == bytes(altered, text, 1)) << text;
  EXPECT_FALSE(bytes(data, kPipelines.back(), 1) == bytes(data, kPipelines.back(), 2));
}

TEST(Model, NeverNamesAClassThatHadNoTrainingRow) {
  const Dataset data = patterned_images(3, 2);
  const Workspace workspace(data);
  const Model model = fit_model(workspace, Pipeline::parse("ridge"), Rows{0, 4});
  const Matrix scores = model.scores(workspace.inputs(model.pipeline, Rows{1, 2, 5}));

  EXPECT_THAT(best_classes(scores), ElementsAre(0, testing::Ne(1), 2));
}

TEST(Model, CompletesWithoutLookingAtTheHiddenHalf) {
  const Dataset data = patterned_images(3, 10, 4);
  const Workspace workspace(data);
  for (const Half half : {Half::kRight, Half::kLeft, Half::kTop, Half::kBottom}) {
    const Model model = loaded(saved_bytes(fit_model(workspace, Pipeline::parse("ridge"),
                                                     every(data, 2, 0), {half})))
                            .model;
    const Vector whole = model.describe(data.image(1));
    Vector covered = whole;
    for (const Index place : halves_of(model.form.shape, half).hidden) covered(place) = 0;

    // The noise, 15 of 255, cannot be foretold; the pattern, four times that, can.
    EXPECT_LT((model.completed(covered) - whole).norm() / std::sqrt(128.0), 1.5 * 15 / 255);
  }
}

TEST(Halves, LeaveTheMiddleOfAnOddSizeVisible) {
  EXPECT_THAT(halves_of({3, 2, 1}, Half::kRight).hidden, ElementsAre(2, 5));
  EXPECT_THAT(halves_of({3, 2, 1}, Half::kTop).hidden, ElementsAre(0, 1, 2));
  EXPECT_THAT(halves_of({2, 1, 3}, Half::kLeft).hidden, ElementsAre(0, 1, 2));
}

TEST(Augmenters, BalanceTheClassesAndNoiseOnlyTheCopies) {
  const auto apply = [](const std::string& text, const TrainingSet& set) {
    Arguments arguments(parse_chain(text).front());
    return std::get<Augmenter>(stage_named(parse_chain(text).front().name).make(arguments))
        .apply(set);
  };
  const TrainingSet set{.samples = Matrix{{1}, {2}, {3}, {9}},
                        .labels = {{0, 0, 0, 1}, 2, {0, 1, 2, 3}},
                        .added = std::vector(4, false)};
  const TrainingSet more = apply("noise(sigma=0.1, rows=copies)", apply("oversample", set));

  EXPECT_THAT(apply("undersample", set).labels.of_row, ElementsAre(0, 1));
  EXPECT_THAT(more.labels.groups, ElementsAre(0, 1, 2, 3, 3, 3));
  EXPECT_THAT(Matrix(more.samples.view().topRows(4)), MatrixNear(Matrix(set.samples.view()), 0));
  EXPECT_THAT(more.samples.view()(5, 0),
              testing::AllOf(testing::Ne(9), testing::FloatNear(9, 0.5)));
}

TEST(Trials, ShortcutsGiveWhatSeparateFitsGive) {
  const Dataset data = patterned_images(4, 8);
  const Workspace workspace(data);
  const Rows training = every(data, 2, 0);
  const Rows test = every(data, 2, 1);
  for (const char* text : {"pca([3, 9]) | lda([1, 2]) | ridge([0, 0.1, 10])",
                           "resize([8, 12]) | pca(variance=[0.5, 0.9], whiten=true) | knn",
                           "mirror | noise | kernel_pca([2, 5], gamma=[0.1, 1]) | svm"}) {
    const std::vector<Pipeline> settings = Pipeline::parse(text).settings();
    std::size_t count = 0;
    try_settings(workspace, settings, training, test, {}, [&](std::size_t i, const Matrix& scores) {
      const Model model = fit_model(workspace, settings[i], training);
      EXPECT_THAT(scores, MatrixNear(model.scores(workspace.inputs(settings[i], test)), 2e-3))
          << settings[i].text();
      ++count;
    });
    EXPECT_EQ(count, settings.size());
  }
}

TEST(Trials, LeaveARowOutWithItsCopyAndItsMirrorImage) {
  Dataset data = patterned_images(3, 4);
  data.samples[1] = data.samples[0];
  const Workspace workspace(data);
  const std::vector settings{Pipeline::parse("mirror | ridge(0.5)")};
  const Rows all = data.all_rows();
  Matrix left_out;
  try_leaving_out(workspace, settings, all, Rows{0}, {},
                  [&](std::size_t, const Matrix& scores) { left_out = scores; });

  const Model without = fit_model(workspace, settings[0], std::span(all).subspan(2));
  EXPECT_THAT(Matrix(left_out.topRows(1)),
              MatrixNear(without.scores(workspace.inputs(settings[0], Rows{0})), 1e-4));
}

TEST(ModelFile, ASizeThatIsNoCountIsRefused) {
  for (const char* size : {"2e20", "-1", "1.5", "true"}) {
    const std::string header =
        fmt::format(R"({{"a":{{"dtype":"F32","shape":[{},1],"data_offsets":[0,4]}}}})", size);
    const std::string length = static_cast<char>(header.size()) + std::string(7, '\0');
    EXPECT_THAT([&] { decode_tensors(length + header + "1234"); }, FailsWith("not a whole number"));
  }
}

TEST(ModelFile, IsRefusedWhereverItIsCutOrChanged) {
  const Dataset data = patterned_images(2, 3);
  const std::string bytes = saved_bytes(
      fit_model(Workspace(data), Pipeline::parse("resize(2) | pca(2) | knn"), data.all_rows()));
  for (std::size_t at = 0; at < bytes.size(); at += 29) {
    std::string changed = bytes;
    changed[at] ^= 0x10;
    EXPECT_THAT([&] { loaded(changed); }, FailsWith("cannot use the model")) << at;
    EXPECT_THAT([&] { loaded(bytes.substr(0, at)); },
                FailsWith(at > 8 ? "truncated" : "not a safetensors"));
  }
}

TEST(Safetensors, RefusesAHeaderThatLiesAboutSizes) {
  const auto file = [](const std::string& entries) {
    const std::string header = "{" + entries + "}";
    std::string bytes(8, '\0');
    bytes[0] = static_cast<char>(header.size());
    return bytes + header + std::string(8, '\0');
  };
  const auto entry = [](const char* name, const char* shape) {
    return fmt::format(R"("{}":{{"dtype":"F32","shape":{},"data_offsets":[0,8]}})", name, shape);
  };
  EXPECT_EQ(decode_tensors(file(entry("a", "[1,2]"))).get("a").cols(), 2);
  for (const char* shape : {"[9223372036854775809,2]", "[-1,-2]", "[1.5,2]"}) {
    EXPECT_THAT([&] { decode_tensors(file(entry("a", shape))); }, FailsWith("not a whole number"));
  }
  for (const char* shape : {"[1,3]", "[2]", "\"2\"", "[0,0]"}) {
    EXPECT_THAT([&] { decode_tensors(file(entry("a", shape))); }, FailsWith("damaged")) << shape;
  }
  EXPECT_THAT([&] { decode_tensors(file(entry("a", "[1,2]") + "," + entry("b", "[1,2]"))); },
              FailsWith("damaged"));
}

TEST(StrangerCheck, FlagsClassesThatTheModelNeverSaw) {
  const Dataset data = patterned_images(12, 8);
  const Workspace workspace(data);
  for (const Index known : {2, 10}) {
    Rows training = every(data, 2, 0);
    training.resize(4 * known);
    const Model model = fit_model(workspace, Pipeline::parse("lda | logistic"), training);
    const StrangerCheck check = StrangerCheck::fit(workspace, model, training).value();
    const Vector familiarity =
        check.familiarity(model, workspace.inputs(model.pipeline, every(data, 2, 1)));

    EXPECT_GE((familiarity.head(4 * known).array() >= check.threshold).count(), 3 * known);
    EXPECT_LT(familiarity.tail(8).maxCoeff(), check.threshold);
  }
}

}  // namespace
}  // namespace facespan
