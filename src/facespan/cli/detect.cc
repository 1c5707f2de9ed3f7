

#include "facespan/cli/command.h"
#include "facespan/cli/footage.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/core/text.h"
#include "facespan/face/align.h"
#include "facespan/face/face_picture.h"
#include "facespan/face/hiding.h"
#include "facespan/face/skin.h"
#include "facespan/pipeline/model_reader.h"
#include "facespan/report/face_json.h"

namespace facespan::cli {
namespace {

struct DetectArgs {
  std::vector<Path> inputs;
  Path crop;
  Path annotate;
  Path blur;
  Path masks;
  bool frames = false;
  ReaderOptions reader;
};

void declare(Parser& parser, DetectArgs& args) {
  declare_inputs(parser, args.inputs);
  parser.option("--crop", "DIR", args.crop, "Save each face, aligned");
  parser.option("--annotate", "DIR", args.annotate, "Save copies with the faces boxed");
  parser.option("--blur", "DIR", args.blur, "Save copies with the faces hidden and no metadata");
  declare_frames(parser, args.frames);
  declare_detector(parser, args.reader);
  declare_search(parser, args.reader.search);
  parser.option("--skin-masks", "DIR", args.masks,
                "Save each photo's raw and filtered masks of --skin");
  parser.example("facespan detect holiday/ --blur to-share/");
}

void save_skin_masks(const OutputFolder& folder, Index i, const Image& photo) {
  const Image raw = skin_mask(photo);
  folder.write_part(i, 0, raw);
  folder.write_part(i, 1, filtered_skin_mask(raw));
}

std::vector<Mark> marks_of(const std::vector<Face>& faces) {
  std::vector<Mark> marks(faces.size());
  std::ranges::transform(faces, marks.begin(), [](const Face& face) { return Mark{face.box}; });
  return marks;
}

ExitCode run(const DetectArgs& args, Context& context) {
  const PhotoInputs inputs(args.inputs, {args.crop, args.annotate, args.blur, args.masks}, context);
  const auto detector = open_detector(args.reader);
  const auto crops = inputs.output(args.crop, OutputFolder::Holds::kParts);
  const auto boxed = inputs.output(args.annotate);
  const auto hidden = inputs.output(args.blur);
  const auto masks = inputs.output(args.masks, OutputFolder::Holds::kParts);

  const auto watch_video = [&](Index i) {
    VideoJob job{.annotated = copy_path(boxed, i),
                 .blurred = copy_path(hidden, i),
                 .every_frame = args.frames};
    job.of_track = [&](const Track& track) {
      if (crops) crops->write_part(i, track.number - 1, track.looks.front().aligned);
      return Caption();
    };
    watch(inputs.paths()[i], *detector, job, context);
  };
  inputs.each(
      "Finding faces", context,
      [&](Index i, const Image& photo) {
        std::vector<Face> faces = detector->find(photo);
        for (Index face = 0; crops && face < std::ssize(faces); ++face) {
          crops->write_part(i, face, aligned_face(photo, faces[face], kCropSide));
        }
        if (boxed) boxed->write_copy(i, annotated(photo, marks_of(faces)));
        if (hidden) hidden->write_copy(i, blurred(photo, boxes_to_hide(photo, *detector)));
        if (masks) save_skin_masks(*masks, i, photo);
        return faces;
      },
      [&](Index i, const std::vector<Face>& faces) {
        context.emit(photo_json(inputs.paths()[i], faces));
        context.say("{}: {}", inputs.paths()[i],
                    faces.empty() ? "no face" : counted(std::ssize(faces), "face"));
        for (const Face& face : faces) {
          context.say("  {}, confidence {:.2f}", box_text(face.box), face.confidence);
        }
      },
      watch_video);
  return context.outcome();
}

}  // namespace

Command detect_command() {
  return make_command<DetectArgs>("detect", "Find, crop or hide the faces in photos and videos",
                                  declare, run);
}

}  // namespace facespan::cli
