#include "facespan/cli/command.h"
#include "facespan/cli/face_printer.h"

namespace facespan::cli {
namespace {

struct ExpressionArgs {
  std::vector<Path> inputs;
  ExpressionOptions options;
  bool frames = false;
  NetworkOptions networks;
};

void declare(Parser& parser, ExpressionArgs& args) {
  declare_inputs(parser, args.inputs);
  parser.option("--model", "FILE", args.options.model,
                "A model from 'facespan train', in place of ours");
  parser.option("--annotate", "DIR", args.options.annotate, "Save copies with boxes and labels");
  declare_frames(parser, args.frames);
  declare_detector(parser, args.networks);
  declare_search(parser, args.networks.search);
  parser.example("facespan expression party.jpg --annotate labelled/");
}

ExitCode run(const ExpressionArgs& args, Context& context) {
  Recognizer(args.networks)
      .expression(inputs_at(args.inputs), args.options, face_printer(context, args.frames));
  return context.outcome();
}

}  // namespace

Command expression_command() {
  return make_command<ExpressionArgs>(
      "expression", "Label how each face looks, which need not be how its owner feels", declare,
      run);
}

}  // namespace facespan::cli
