#include "facespan/cli/command.h"
#include "facespan/cli/face_printer.h"

namespace facespan::cli {
namespace {

struct DetectArgs {
  std::vector<Path> inputs;
  DetectOptions options;
  Path masks;
  bool frames = false;
  NetworkOptions networks;
};

void declare(Parser& parser, DetectArgs& args) {
  parser.positional("INPUT", args.inputs,
                    "Photos and videos, or folders of them; or an rtsp:// or http:// stream");
  parser.option("--crop", "DIR", args.options.crop, "Save each face, aligned");
  parser.option("--annotate", "DIR", args.options.annotate, "Save copies with the faces boxed");
  parser.option("--blur", "DIR", args.options.blur,
                "Save copies with the faces hidden and no metadata");
  declare_hiding(parser, args.options.solid, args.options.mute, args.options.sheet, args.masks);
  declare_frames(parser, args.frames);
  declare_detector(parser, args.networks);
  declare_search(parser, args.networks.search);
  parser.option("--skin-masks", "DIR", args.options.skin_masks,
                "Save each photo's raw and filtered masks of --skin");
  parser.example("facespan detect holiday/ --blur to-share/");
}

ExitCode run(const DetectArgs& args, Context& context) {
  DetectOptions options = args.options;
  options.masks = read_masks(args.masks);
  Recognizer(args.networks)
      .detect(faces_at(args.inputs), options, face_printer(context, args.frames));
  return context.outcome();
}

}  // namespace

Command detect_command() {
  return make_command<DetectArgs>("detect", "Find, crop or hide the faces in photos and videos",
                                  declare, run);
}

}  // namespace facespan::cli
