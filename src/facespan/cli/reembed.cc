#include "facespan/cli/command.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/core/text.h"
#include "facespan/pipeline/model_reader.h"
#include "facespan/report/gallery_json.h"

namespace facespan::cli {
namespace {

struct ReembedArgs {
  ReembedOptions options;
  Path gallery = kDefaultGallery;
  ReaderOptions reader;
};

void declare(Parser& parser, ReembedArgs& args) {
  parser.flag("--without-missing", args.options.without_missing,
              "Change over even if some photos are gone; their faces keep only their labels");
  declare_gallery(parser, args.gallery);
  declare_reader(parser, args.reader);
  parser.example("facespan reembed --encoder auraface");
}

ExitCode run(const ReembedArgs& args, Context& context) {
  Gallery gallery(args.gallery);
  const bool names_one = !args.reader.encoder_name().empty();
  const FaceReader reader = names_one ? open_reader(args.reader) : gallery.reader(args.reader);
  const Reembedding result = reembed(gallery, reader, args.options);
  for (const Skipped& skipped : result.skipped) context.skip(skipped);
  if (!result.in_use) {
    throw InputError(
        "{} could not be read again, so {} keeps its encoder. Bring the photos back and run this "
        "again, which goes on from here, or add --without-missing",
        counted(result.missing, "face"), args.gallery);
  }
  context.emit(reembedding_json(result));
  context.say("Embedded {}. {} uses the encoder {}.", counted(result.embedded, "face"),
              args.gallery, reader.encoder().identity().name);
  return context.outcome();
}

}  // namespace

Command reembed_command() {
  return make_command<ReembedArgs>("reembed", "Change the gallery's encoder, keeping every label",
                                   declare, run);
}

}  // namespace facespan::cli
