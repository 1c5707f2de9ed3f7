#include "facespan/cli/command.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/face/calibrate.h"
#include "facespan/media/drawing.h"
#include "facespan/media/photo_batch.h"
#include "facespan/report/face_json.h"

namespace facespan::cli {
namespace {

struct IdentifyArgs {
  std::vector<Path> inputs;
  IdentifierOptions options;
  Path annotate;
  Path gallery = kDefaultGallery;
  ReaderOptions reader;
};

void declare(Parser& parser, IdentifyArgs& args) {
  declare_inputs(parser, args.inputs);
  parser.option("--false-match-rate", "R", args.options.false_match_rate,
                "Chance that a stranger's face gets any name");
  parser.option("--top", "K", args.options.top, "Also list the K nearest people for each face");
  parser.option("--annotate", "DIR", args.annotate, "Save copies with boxes and names");
  declare_gallery(parser, args.gallery);
  declare_reader(parser, args.reader);
  parser.example("facespan identify party/ --annotate named/");
}

std::vector<Mark> marks_of(const std::vector<NamedFace>& faces) {
  std::vector<Mark> marks(faces.size());
  std::ranges::transform(faces, marks.begin(), [](const NamedFace& face) {
    return Mark{face.face.box, face.name.value_or("unknown"), face.name ? kBlue : kGray};
  });
  return marks;
}

void print(const Path& path, const std::vector<NamedFace>& faces, Context& context) {
  context.emit(photo_json(path, faces));
  if (faces.empty()) context.say("{}: no face", path);
  for (const NamedFace& face : faces) {
    context.say("{}: {} (similarity {:.3f}, threshold {:.3f}), {}", path,
                face.name.value_or("unknown"), face.similarity, face.threshold,
                box_text(face.face.box));
    for (const NamedFace::Nearby& nearby : face.top) {
      context.say("  {:.3f} {}", nearby.similarity, nearby.name);
    }
  }
}

ExitCode run(const IdentifyArgs& args, Context& context) {
  args.options.validate();
  const Gallery gallery(args.gallery);
  const PhotoInputs inputs(args.inputs, context);
  const FaceReader reader = gallery.reader(args.reader);
  const Identifier identifier(gallery, reader, calibration_of(reader), args.options);
  const auto named = inputs.output(args.annotate);

  for_each_photo(
      inputs.paths(), "Identifying",
      [&](Index i, const Image& photo) {
        std::vector<NamedFace> faces = identifier.identify(photo);
        if (named) named->write_copy(i, annotated(photo, marks_of(faces)));
        return faces;
      },
      [&](Index i, const std::vector<NamedFace>& faces) {
        print(inputs.paths()[i], faces, context);
      },
      [&](const Skipped& skipped) { report_skipped(context, skipped); });
  return context.outcome();
}

}  // namespace

Command identify_command() {
  return make_command<IdentifyArgs>("identify", "Name the faces in photos; strangers are unknown",
                                    declare, run);
}

}  // namespace facespan::cli
