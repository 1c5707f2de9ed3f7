#include <fmt/ranges.h>

#include "facespan/cli/command.h"
#include "facespan/cli/footage.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/pipeline/expressions.h"
#include "facespan/pipeline/model_file.h"
#include "facespan/pipeline/model_reader.h"
#include "facespan/report/face_json.h"

namespace facespan::cli {
namespace {

struct ExpressionArgs {
  std::vector<Path> inputs;
  Path model;
  Path annotate;
  bool frames = false;
  ReaderOptions reader;
};

void declare(Parser& parser, ExpressionArgs& args) {
  declare_inputs(parser, args.inputs);
  parser.option("--model", "FILE", args.model, "A model from 'facespan train', in place of ours");
  parser.option("--annotate", "DIR", args.annotate, "Save copies with boxes and labels");
  declare_frames(parser, args.frames);
  declare_detector(parser, args.reader);
  declare_search(parser, args.reader.search);
  parser.example("facespan expression party.jpg --annotate labelled/");
}

std::string label_of(const FaceExpression& face, int which, const ExpressionReader& reader) {
  return fmt::format("{} {:.0f} %", reader.classes()[which], 100 * face.probabilities(which));
}

void print(const Path& path, const std::vector<FaceExpression>& faces,
           const ExpressionReader& reader, Context& context) {
  context.emit(photo_json(path, faces, reader.classes()));
  if (faces.empty()) context.say("{}: no face", path);
  for (const FaceExpression& face : faces) {
    std::vector<std::string> others;
    for (int other = 0; other < face.probabilities.size(); ++other) {
      if (other != face.best) others.push_back(label_of(face, other, reader));
    }
    context.say("{}: {}, {}", path, label_of(face, face.best, reader), box_text(face.face.box));
    context.say("  {}", fmt::join(others, ", "));
  }
}

// An appearance gets the mean of its frames, and a frame that of the second around it.
VideoJob video_job(const ExpressionReader& reader) {
  const auto caption = [&reader](const Track& track, TimeSpan span) {
    FaceExpression mean{.probabilities = track.mean_measures(span)};
    mean.probabilities.maxCoeff(&mean.best);
    return Caption{label_of(mean, mean.best, reader), kBlue,
                   expression_json(mean.probabilities, reader.classes())};
  };
  const auto measure = [&reader](const Image& image, const Face& face) {
    return reader.read(image, {&face, 1}).front().probabilities;
  };
  return {.follow = {.measure = measure},
          .of_track = [=](const Track& track) { return caption(track, track.span()); },
          .in_frame =
              [=](const Track& track, const Frame& frame) {
                return caption(track, {frame.shown.start - 0.5, frame.shown.start + 0.5});
              }};
}

ExitCode run(const ExpressionArgs& args, Context& context) {
  const PhotoInputs inputs(args.inputs, {args.annotate}, context);
  Model model = load_model(args.model.empty() ? shipped_expression_model() : args.model).model;
  const auto detector = open_detector(args.reader);
  const ExpressionReader reader(std::move(model), detector);
  const auto labelled = inputs.output(args.annotate);

  inputs.each(
      "Reading expressions", context,
      [&](Index i, const Image& photo) {
        std::vector<FaceExpression> faces = reader.read(photo);
        std::vector<Mark> marks(faces.size());
        std::ranges::transform(faces, marks.begin(), [&](const FaceExpression& face) {
          return Mark{face.face.box, label_of(face, face.best, reader)};
        });
        if (labelled) labelled->write_copy(i, annotated(photo, marks));
        return faces;
      },
      [&](Index i, const std::vector<FaceExpression>& faces) {
        print(inputs.paths()[i], faces, reader, context);
      },
      [&](Index i) {
        VideoJob job = video_job(reader);
        job.annotated = copy_path(labelled, i);
        job.every_frame = args.frames;
        watch(inputs.paths()[i], *detector, job, context);
      });
  return context.outcome();
}

}  // namespace

Command expression_command() {
  return make_command<ExpressionArgs>(
      "expression", "Label how each face looks, which need not be how its owner feels", declare,
      run);
}

}  // namespace facespan::cli
