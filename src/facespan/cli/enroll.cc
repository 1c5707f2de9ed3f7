#include "facespan/cli/command.h"
#include "facespan/cli/face_printer.h"
#include "facespan/face/describe/quality.h"
#include "facespan/report/face_json.h"

namespace facespan::cli {
namespace {

struct EnrollArgs {
  std::vector<Path> inputs;
  std::string name;
  Path gallery = kDefaultGallery;
  NetworkOptions networks;
};

void declare(Parser& parser, EnrollArgs& args) {
  parser.positional("DATA", args.inputs,
                    "A folder with a subfolder per person, a folder of photos named after their "
                    "person, or a CSV of paths and names; with --name, that person's photos, or a "
                    ".json file from embed");
  parser.option("--name", "NAME", args.name, "Who the photos show");
  declare_gallery(parser, args.gallery);
  declare_networks(parser, args.networks);
  parser.example("facespan enroll people/");
  parser.example("facespan enroll --name \"Ada Lovelace\" ada1.jpg ada2.jpg");
}

void print(const Enrollment& enrollment, const Path& gallery, Context& context) {
  for (const Enrollment::Choice& choice : enrollment.choices) {
    context.say("{}: of {} faces, took the {} ({})", choice.photo.path, choice.face_count,
                choice.by_agreement
                    ? fmt::format("one that agrees with the other photos of {}", choice.photo.label)
                    : "dominant one",
                box_text(choice.box));
  }
  for (const LabelledPhoto& photo : enrollment.without_face) context.say("{}: no face", photo.path);
  for (const Enrollment::Doubt& doubt : enrollment.doubts) context.say("{}", doubt.advice());
  for (const auto& [photo, face] : enrollment.too_poor) {
    context.say("{}: the face is {} to help name {}", photo.path, flaw_of(face), photo.label);
  }
  for (const Enrollment::Alias& alias : enrollment.aliases) {
    context.say("{}: facespan people merge {} {}{}", alias.advice(), shell_word(alias.name),
                shell_word(alias.other),
                gallery == kDefaultGallery ? "" : " --gallery " + shell_word(gallery));
  }
  context.skip_all(enrollment.skipped);
  context.emit(enrollment_json(enrollment));
}

ExitCode run(const EnrollArgs& args, Context& context) {
  if (args.name.empty() && args.inputs.size() > 1) {
    throw InputError(
        "give one folder or CSV of labelled photos, or say with --name who these show");
  }
  Recognizer recognizer = recognizer_of(args.gallery, args.networks);
  const Enrollment enrollment = args.name.empty()
                                    ? recognizer.enroll(args.inputs.front())
                                    : recognizer.enroll(args.name, faces_at(args.inputs));
  const std::vector<Person> people = recognizer.gallery()->people();
  print(enrollment, args.gallery, context);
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
