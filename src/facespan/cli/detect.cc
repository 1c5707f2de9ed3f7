#include <set>

#include "facespan/cli/command.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/core/text.h"
#include "facespan/face/align.h"
#include "facespan/media/drawing.h"
#include "facespan/media/photo_batch.h"
#include "facespan/report/face_json.h"

namespace facespan::cli {
namespace {

constexpr int kCropSide = 160;

struct DetectArgs {
  std::vector<Path> inputs;
  Path crop;
  Path annotate;
  Path blur;
  ReaderOptions reader;
};

void declare(Parser& parser, DetectArgs& args) {
  declare_inputs(parser, args.inputs);
  parser.option("--crop", "DIR", args.crop, "Save each face, aligned");
  parser.option("--annotate", "DIR", args.annotate, "Save copies with the faces boxed");
  parser.option("--blur", "DIR", args.blur, "Save copies with the faces hidden and no metadata");
  declare_detector(parser, args.reader);
  parser.example("facespan detect holiday/ --blur to-share/");
}

// Above all, no bare face may end up among the copies that are meant for sharing.
void check_folders_differ(const DetectArgs& args) {
  std::set<Path> folders;
  for (const Path& folder : {args.crop, args.annotate, args.blur}) {
    if (folder.empty()) continue;
    if (!folders.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(folder)) / "")
             .second) {
      throw InputError("--crop, --annotate and --blur each need a folder of their own");
    }
  }
}

std::vector<Mark> marks_of(const std::vector<Face>& faces) {
  std::vector<Mark> marks(faces.size());
  std::ranges::transform(faces, marks.begin(), [](const Face& face) { return Mark{face.box}; });
  return marks;
}

ExitCode run(const DetectArgs& args, Context& context) {
  check_folders_differ(args);
  const PhotoInputs inputs(args.inputs, context);
  const auto detector = load_detector(args.reader.detector_name());
  const auto crops = inputs.output(args.crop, OutputFolder::Holds::kParts);
  const auto boxed = inputs.output(args.annotate);
  const auto hidden = inputs.output(args.blur);

  for_each_photo(
      inputs.paths(), "Finding faces",
      [&](Index i, const Image& photo) {
        std::vector<Face> faces = detector->find(photo);
        for (Index face = 0; crops && face < std::ssize(faces); ++face) {
          crops->write_part(i, face, aligned_face(photo, faces[face], kCropSide));
        }
        if (boxed) boxed->write_copy(i, annotated(photo, marks_of(faces)));
        if (hidden) hidden->write_copy(i, blurred(photo, detector->find_generously(photo)));
        return faces;
      },
      [&](Index i, const std::vector<Face>& faces) {
        context.emit(photo_json(inputs.paths()[i], faces));
        context.say("{}: {}", inputs.paths()[i], counted(std::ssize(faces), "face"));
        for (const Face& face : faces) {
          context.say("  {}, confidence {:.2f}", box_text(face.box), face.confidence);
        }
      },
      [&](const Skipped& skipped) { report_skipped(context, skipped); });
  return context.outcome();
}

}  // namespace

Command detect_command() {
  return make_command<DetectArgs>("detect", "Find, crop or hide the faces in photos", declare, run);
}

}  // namespace facespan::cli
