#include <fmt/ranges.h>

#include "facespan/cli/command.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/media/drawing.h"
#include "facespan/media/photo_batch.h"
#include "facespan/pipeline/expressions.h"
#include "facespan/pipeline/model_file.h"
#include "facespan/report/face_json.h"

namespace facespan::cli {
namespace {

struct ExpressionArgs {
  std::vector<Path> inputs;
  Path model;
  Path annotate;
  ReaderOptions reader;
};

void declare(Parser& parser, ExpressionArgs& args) {
  declare_inputs(parser, args.inputs);
  parser.option("--model", "FILE", args.model, "A model from 'facespan train', in place of ours");
  parser.option("--annotate", "DIR", args.annotate, "Save copies with boxes and labels");
  declare_detector(parser, args.reader);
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

ExitCode run(const ExpressionArgs& args, Context& context) {
  const PhotoInputs inputs(args.inputs, context);
  Model model = load_model(args.model.empty() ? shipped_expression_model() : args.model).model;
  const ExpressionReader reader(std::move(model), load_detector(args.reader.detector_name()));
  const auto labelled = inputs.output(args.annotate);

  for_each_photo(
      inputs.paths(), "Reading expressions",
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
      [&](const Skipped& skipped) { report_skipped(context, skipped); });
  return context.outcome();
}

}  // namespace

Command expression_command() {
  return make_command<ExpressionArgs>(
      "expression", "Label how each face looks, which need not be how its owner feels", declare,
      run);
}

}  // namespace facespan::cli
