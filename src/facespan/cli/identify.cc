#include "facespan/cli/command.h"
#include "facespan/cli/footage.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/face/hiding.h"
#include "facespan/report/face_json.h"

namespace facespan::cli {
namespace {

struct IdentifyArgs {
  std::vector<Path> inputs;
  std::optional<double> false_match_rate;
  int top = 0;
  Path annotate;
  Path blur;
  std::vector<std::string> keep;
  bool frames = false;
  Path gallery = kDefaultGallery;
  ReaderOptions reader;
};

void declare(Parser& parser, IdentifyArgs& args) {
  declare_inputs(parser, args.inputs);
  parser.option(
      "--false-match-rate", "R", args.false_match_rate,
      "Chance that a stranger's face gets any name; by default 0.01, and with --blur 0.001");
  parser.option("--top", "K", args.top, "Also list the K nearest people for each face");
  parser.option("--annotate", "DIR", args.annotate, "Save copies with boxes and names");
  parser.option("--blur", "DIR", args.blur,
                "Save copies with every face hidden but those of --keep");
  parser.option("--keep", "NAME", args.keep, "A person whom --blur leaves as they are");
  declare_frames(parser, args.frames);
  declare_gallery(parser, args.gallery);
  declare_reader(parser, args.reader);
  declare_search(parser, args.reader.search);
  parser.example("facespan identify party/ --annotate named/");
  parser.example("facespan identify match.mp4 --blur to-share/ --keep Ada");
}

Caption caption_of(const NamedFace& face, const std::vector<std::string>& kept) {
  return {face.name.value_or("unknown"), face.name ? kBlue : kGray, naming_json(face),
          std::ranges::count(kept, face.name) > 0, face.reason ? face.reason->text : ""};
}

void print(const Path& path, const std::vector<NamedFace>& faces, Context& context) {
  context.emit(photo_json(path, faces));
  if (faces.empty()) context.say("{}: no face", path);
  for (const NamedFace& face : faces) {
    context.say("{}: {} (similarity {:.3f}, threshold {:.3f}), {}{}", path,
                face.name.value_or("unknown"), face.similarity, face.threshold,
                box_text(face.face.box), face.reason ? ": " + face.reason->text : "");
    for (const NamedFace::Nearby& nearby : face.top) {
      context.say("  {:.3f} {}", nearby.similarity, nearby.name);
    }
  }
}

IdentifierOptions options_of(const IdentifyArgs& args) {
  if (args.blur.empty() != args.keep.empty()) {
    throw InputError(
        "--blur and --keep go together; to hide everyone, use 'facespan detect --blur'");
  }
  // A stranger who is taken for a kept person stays bare, which is worse than a wrong name.
  const double usual_rate = IdentifierOptions().false_match_rate / (args.blur.empty() ? 1 : 10);
  const IdentifierOptions options{args.false_match_rate.value_or(usual_rate), args.top};
  options.validate();
  return options;
}

ExitCode run(const IdentifyArgs& args, Context& context) {
  const IdentifierOptions options = options_of(args);
  const Gallery gallery(args.gallery);
  std::vector<std::string> kept(args.keep.size());
  std::ranges::transform(args.keep, kept.begin(),
                         [&](const std::string& name) { return gallery.person(name).name; });
  const PhotoInputs inputs(args.inputs, {args.annotate, args.blur}, context);
  const FaceReader reader = gallery.reader(args.reader);
  const Calibration calibration = gallery.calibration(reader);
  const Identifier identifier(gallery, reader, calibration, options);
  const auto named = inputs.output(args.annotate);
  const auto hidden = inputs.output(args.blur);

  const auto identify_photo = [&](Index i, const Image& photo) {
    std::vector<NamedFace> faces = identifier.identify(photo);
    std::vector<Mark> marks;
    std::vector<Box> bare;
    for (const NamedFace& face : faces) {
      const Caption caption = caption_of(face, kept);
      marks.push_back({face.face.box, caption.text, caption.color});
      if (caption.kept) bare.push_back(face.face.box);
    }
    if (named) named->write_copy(i, annotated(photo, marks));
    if (hidden)
      hidden->write_copy(i, blurred(photo, boxes_to_hide(photo, reader.detector(), bare)));
    return faces;
  };
  inputs.each(
      "Identifying", context, identify_photo,
      [&](Index i, const std::vector<NamedFace>& faces) {
        print(inputs.paths()[i], faces, context);
      },
      [&](Index i) {
        AppearanceNamer namer(identifier);
        watch(inputs.paths()[i], reader.detector(),
              {.follow = {Recognition(reader.encoder(), calibration)},
               .of_track = [&](const Track& track) { return caption_of(namer.name(track), kept); },
               .annotated = copy_path(named, i),
               .blurred = copy_path(hidden, i),
               .every_frame = args.frames},
              context);
      });
  return context.outcome();
}

}  // namespace

Command identify_command() {
  return make_command<IdentifyArgs>(
      "identify", "Name the faces in photos and videos; strangers are unknown", declare, run);
}

}  // namespace facespan::cli
