#include "facespan/tasks/engine.h"
#include "facespan/tasks/faces/face_batch.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {
namespace {

// An appearance gets the mean of its frames, and a frame that of the second around it.
class ReadingExpressions : public FaceTask {
 public:
  ReadingExpressions(const ExpressionReader& reader, const Detector& detector)
      : reader_(reader), detector_(detector) {}

  std::string title() const override { return "Reading expressions"; }

  std::vector<FaceResult> of_photo(const Input& /*file*/, const TaggedImage& photo) const override {
    const std::vector<Face> found = detector_.find(photo);
    const Matrix probabilities = reader_.read(photo, found);
    std::vector<FaceResult> faces = results_of(found);
    for (Index i = 0; i < std::ssize(faces); ++i)
      faces[i].expression = expression_of(probabilities.row(i));
    return faces;
  }

  FollowOptions begin_video(const Input& /*file*/) override {
    return {.measure = [this](const Image& image, const Face& face) {
      return Vector(reader_.read(image, {&face, 1}));
    }};
  }

  void describe(const Track& track, FaceResult& result) override {
    result.expression = expression_of(track.mean_measures(track.span()));
  }

  void describe_in(const Track& track, const Frame& frame, FaceResult& result) const override {
    result.expression =
        expression_of(track.mean_measures({frame.shown.start - 0.5, frame.shown.start + 0.5}));
  }

 private:
  Expression expression_of(VectorView probabilities) const {
    Expression expression;
    probabilities.maxCoeff(&expression.best);
    for (Index i = 0; i < probabilities.size(); ++i)
      expression.probabilities.emplace_back(reader_.classes()[i], probabilities(i));
    return expression;
  }

  const ExpressionReader& reader_;
  const Detector& detector_;
};

}  // namespace

BatchResult Recognizer::expression(const Inputs& inputs, const ExpressionOptions& options,
                                   const BatchObserver& observer) {
  FaceBatch batch(inputs, {.annotate = options.annotate});
  const std::shared_ptr<const ExpressionReader> reader = engine_->expression_reader(options.model);
  const std::shared_ptr<const Detector> detector = engine_->detector();
  ReadingExpressions task(*reader, *detector);
  return batch.run(task, *detector, observer);
}

}  // namespace facespan
