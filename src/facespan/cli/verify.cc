#include "facespan/cli/command.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/face/calibrate.h"
#include "facespan/media/image_file.h"
#include "facespan/pipeline/model_reader.h"
#include "facespan/report/face_json.h"

namespace facespan::cli {
namespace {

struct VerifyArgs {
  Path first;
  Path second;
  VerifierOptions options;
  ReaderOptions reader;
  Path gallery;
};

void declare(Parser& parser, VerifyArgs& args) {
  parser.positional("A", args.first, "Photo of one person");
  parser.positional("B", args.second, "Photo to compare it with");
  parser.option("--false-match-rate", "R", args.options.false_match_rate,
                "Share of pairs of strangers that may pass as one person");
  declare_reader(parser, args.reader);
  parser.option("--gallery", "FILE", args.gallery,
                "Use the encoder and calibration of this gallery");
  parser.example("facespan verify passport.jpg selfie.jpg");
}

Verifier verifier_for(const VerifyArgs& args) {
  if (args.gallery.empty()) {
    const FaceReader reader = open_reader(args.reader);
    return {reader, calibration_of(reader), args.options};
  }
  const Gallery gallery(args.gallery);
  const FaceReader reader = gallery.reader(args.reader);
  return {reader, gallery.calibration(reader), args.options};
}

ExitCode run(const VerifyArgs& args, Context& context) {
  // Before any download.
  validate_false_match_rate(args.options.false_match_rate);
  check_photo_file(args.first);
  check_photo_file(args.second);

  const Verdict verdict = verifier_for(args).compare(args.first, args.second);
  context.emit(verdict_json(verdict));
  context.say("{} (similarity {:.3f}, threshold {:.3f})",
              verdict.reason ? "unknown: " + *verdict.reason
              : verdict.same ? "same person"
                             : "different people",
              verdict.similarity, verdict.threshold);
  return verdict.same ? ExitCode::kDone : ExitCode::kDifferentPeople;
}

}  // namespace

Command verify_command() {
  return make_command<VerifyArgs>("verify", "Say whether two photos show one person", declare, run);
}

}  // namespace facespan::cli
