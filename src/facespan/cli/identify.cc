#include "facespan/cli/command.h"
#include "facespan/cli/face_printer.h"

namespace facespan::cli {
namespace {

struct IdentifyArgs {
  std::vector<Path> inputs;
  IdentifyOptions options;
  Path masks;
  bool frames = false;
  Path gallery = kDefaultGallery;
  NetworkOptions networks;
};

void declare(Parser& parser, IdentifyArgs& args) {
  parser.positional("INPUT", args.inputs,
                    "Photos and videos, or folders of them; an rtsp:// or http:// stream; or a "
                    ".json file from embed");
  parser.option(
      "--false-match-rate", "R", args.options.false_match_rate,
      "Chance that a stranger's face gets any name; by default 0.01, and with --blur 0.001");
  parser.option("--top", "K", args.options.top, "Also list the K nearest people for each face");
  parser.option("--annotate", "DIR", args.options.annotate, "Save copies with boxes and names");
  parser.option("--blur", "DIR", args.options.blur,
                "Save copies with faces hidden, as --keep or --hide says");
  parser.option("--keep", "NAME", args.options.keep, "Hide everyone but this person");
  parser.flag("--agreed", args.options.agreed,
              "Hide everyone but those who agreed; see 'people agree'");
  parser.option("--hide", "NAME", args.options.hide,
                "Hide only this person, and whoever may be them");
  declare_hiding(parser, args.options.solid, args.options.mute, args.options.sheet, args.masks);
  declare_frames(parser, args.frames);
  declare_gallery(parser, args.gallery);
  declare_networks(parser, args.networks);
  declare_search(parser, args.networks.search);
  parser.example("facespan identify party/ --annotate named/");
  parser.example("facespan identify match.mp4 --blur to-share/ --keep Ada");
}

ExitCode run(const IdentifyArgs& args, Context& context) {
  IdentifyOptions options = args.options;
  options.masks = read_masks(args.masks);
  recognizer_of(args.gallery, args.networks)
      .identify(faces_at(args.inputs), options, face_printer(context, args.frames));
  return context.outcome();
}

}  // namespace

Command identify_command() {
  return make_command<IdentifyArgs>(
      "identify", "Name the faces in photos and videos; strangers are unknown", declare, run);
}

}  // namespace facespan::cli
