#include "facespan/cli/command.h"
#include "facespan/core/text.h"
#include "facespan/report/gallery_json.h"

namespace facespan::cli {
namespace {

struct ReembedArgs {
  ReembedOptions options;
  Path gallery = kDefaultGallery;
  NetworkOptions networks;
};

void declare(Parser& parser, ReembedArgs& args) {
  parser.flag(
      "--without-missing", args.options.without_missing,
      "Change over even if some photos are out of reach, using their faces' small pictures");
  declare_gallery(parser, args.gallery);
  declare_networks(parser, args.networks);
  parser.example("facespan reembed --encoder auraface");
}

ExitCode run(const ReembedArgs& args, Context& context) {
  Recognizer recognizer = recognizer_of(args.gallery, args.networks);
  const Reembedding result = recognizer.reembed(args.options, context.skipper());
  context.emit(reembedding_json(result));
  context.say("Embedded {}. {} uses the encoder {}.", counted(result.embedded, "face"),
              args.gallery, result.encoder);
  return context.outcome();
}

}  // namespace

Command reembed_command() {
  return make_command<ReembedArgs>("reembed", "Change the gallery's encoder, keeping every label",
                                   declare, run);
}

}  // namespace facespan::cli
