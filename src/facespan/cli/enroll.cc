#include "facespan/gallery/enroll.h"

#include <set>

#include "facespan/cli/command.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/core/text.h"
#include "facespan/face/calibrate.h"
#include "facespan/media/image_file.h"
#include "facespan/report/face_json.h"

namespace facespan::cli {
namespace {

struct EnrollArgs {
  std::vector<Path> inputs;
  std::string name;
  Path gallery = kDefaultGallery;
  ReaderOptions reader;
};

void declare(Parser& parser, EnrollArgs& args) {
  parser.positional("DATA", args.inputs,
                    "A folder with a subfolder per person, a folder of photos named after their "
                    "person, or a CSV of paths and names; with --name, that person's photos");
  parser.option("--name", "NAME", args.name, "Who the photos show");
  declare_gallery(parser, args.gallery);
  declare_reader(parser, args.reader);
  parser.example("facespan enroll people/");
  parser.example("facespan enroll --name \"Ada Lovelace\" ada1.jpg ada2.jpg");
}

LabelledPhotos photos_to_enroll(const EnrollArgs& args, Context& context) {
  const std::string name = clean_name(args.name);
  if (name.empty()) {
    if (args.inputs.size() > 1 || has_photo_extension(args.inputs.front())) {
      throw InputError(
          "give one folder or CSV of labelled photos, or say with --name who these show");
    }
    return list_labelled_photos(args.inputs.front());
  }
  const PhotoInputs inputs(args.inputs, context);
  LabelledPhotos listed;
  for (const Path& path : inputs.paths()) listed.photos.push_back({path, name});
  return listed;
}

// A photo with no face is only listed, unless it leaves its person out of the gallery.
void skip_people_without_a_face(Enrollment& enrollment, const std::vector<Person>& people) {
  std::set<std::string> enrolled;
  for (const Person& person : people) enrolled.insert(fold_case(person.name));
  for (const LabelledPhoto& photo : enrollment.without_face) {
    if (enrolled.contains(fold_case(photo.label))) continue;
    enrollment.skipped.push_back(
        {photo.path, fmt::format("no face was found in any photo of {}", photo.label)});
  }
}

void print(const Enrollment& enrollment, Context& context) {
  for (const Enrollment::Choice& choice : enrollment.choices) {
    context.say("{}: of {} faces, took the {} ({})", choice.photo.path, choice.face_count,
                choice.by_agreement
                    ? fmt::format("one that agrees with the other photos of {}", choice.photo.label)
                    : "dominant one",
                box_text(choice.box));
  }
  for (const LabelledPhoto& photo : enrollment.without_face) context.say("{}: no face", photo.path);
  for (const auto& [photo, looks_like] : enrollment.doubts) {
    context.say("{}: perhaps filed under the wrong person; it looks {}", photo.path,
                looks_like ? fmt::format("like {}, not {}", *looks_like, photo.label)
                           : fmt::format("unlike the other photos of {}", photo.label));
  }
  for (const Skipped& skipped : enrollment.skipped) context.skip(skipped);
  context.emit(enrollment_json(enrollment));
}

ExitCode run(const EnrollArgs& args, Context& context) {
  const LabelledPhotos listed = photos_to_enroll(args, context);
  // No gallery is made until the networks are known to work.
  const FaceReader reader = reader_for(args.gallery, args.reader);
  const Calibration calibration = calibration_of(reader);
  Gallery gallery = Gallery::open_or_create(args.gallery);

  Enrollment enrollment =
      enroll(gallery, listed.photos, reader, calibration, {.replace_changed = args.name.empty()});
  const std::vector<Person> people = gallery.people();
  enrollment.skipped.insert(enrollment.skipped.begin(), listed.skipped.begin(),
                            listed.skipped.end());
  skip_people_without_a_face(enrollment, people);
  print(enrollment, context);
  context.say("Enrolled {}{}. {} holds {}.", counted(enrollment.added, "new face"),
              enrollment.already_enrolled > 0
                  ? fmt::format(" ({} already there)", enrollment.already_enrolled)
                  : "",
              args.gallery, counted(std::ssize(people), "person", "people"));
  return context.outcome();
}

}  // namespace

Command enroll_command() {
  return make_command<EnrollArgs>("enroll", "Add people to the gallery from labelled photos",
                                  declare, run);
}

}  // namespace facespan::cli
