#include "facespan/cli/command.h"
#include "facespan/cli/face_printer.h"
#include "facespan/face/describe/quality.h"
#include "facespan/report/face_json.h"

namespace facespan::cli {
namespace {

struct EnrollArgs {
  std::vector<Path> inputs;
  std::string name;
  bool strict = false;
  bool dry_run = false;
  Path gallery = kDefaultGallery;
  NetworkOptions networks;
};

void declare(Parser& parser, EnrollArgs& args) {
  parser.positional("DATA", args.inputs,
                    "A folder with a subfolder per person, a folder of photos named after their "
                    "person, or a CSV of paths and names; with --name, that person's photos, or a "
                    ".json file from embed");
  parser.option("--name", "NAME", args.name, "Who the photos show");
  parser.flag("--strict", args.strict,
              "Hold back the faces that have a flaw or look wrongly named, and then exit with 3");
  parser.flag("--dry-run", args.dry_run, "Say what would be enrolled, and change nothing");
  declare_gallery(parser, args.gallery);
  declare_networks(parser, args.networks);
  parser.example("facespan enroll people/");
  parser.example("facespan enroll --name \"Ada Lovelace\" ada1.jpg ada2.jpg");
}

void say_outcome(const Enrollment::Outcome& outcome, Context& context) {
  std::string what = outcome.id ? fmt::format("face {}", *outcome.id) : "a new face";
  if (outcome.status == Enrollment::Status::kHeldBack) what = "held back";
  if (is_too_poor(outcome.face))
    what += fmt::format(", as the face is {} to help name {}", flaw_of(outcome.face),
                        outcome.photo.label);
  context.say("{}: {} (quality {:.2f}){}{}", outcome.photo.path, what, outcome.face.quality.score,
              outcome.flaws.empty() ? "" : ": ",
              fmt::join(outcome.flaws | std::views::transform(advice_on), "; "));
}

void print(const Enrollment& enrollment, const EnrollArgs& args, Context& context) {
  const Path& gallery = args.gallery;
  // Of a whole folder of people, only what there is more to say of. Doubts have lines of their own.
  for (const Enrollment::Outcome& outcome : enrollment.faces) {
    const bool is_held_back = outcome.status == Enrollment::Status::kHeldBack;
    if (!args.name.empty() || is_held_back || !outcome.flaws.empty()) say_outcome(outcome, context);
  }
  for (const Enrollment::Choice& choice : enrollment.choices) {
    context.say("{}: of {} faces, took the {} ({})", choice.photo.path, choice.face_count,
                choice.by_agreement
                    ? fmt::format("one that agrees with the other photos of {}", choice.photo.label)
                    : "dominant one",
                box_text(choice.box));
  }
  for (const LabelledPhoto& photo : enrollment.without_face) context.say("{}: no face", photo.path);
  for (const Enrollment::Doubt& doubt : enrollment.doubts) context.say("{}", doubt.advice());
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
  const EnrollOptions options = EnrollOptions::of(args.strict, args.dry_run);
  const Enrollment enrollment = args.name.empty()
                                    ? recognizer.enroll(args.inputs.front(), options)
                                    : recognizer.enroll(args.name, faces_at(args.inputs), options);
  print(enrollment, args, context);
  std::string faces = counted(enrollment.added, "new face");
  if (enrollment.already_enrolled > 0)
    faces += fmt::format(" ({} already there)", enrollment.already_enrolled);
  if (enrollment.held_back() > 0)
    faces += fmt::format(", with {} held back", enrollment.held_back());
  if (args.dry_run) {
    context.say("Would enrol {}. Nothing was changed.", faces);
  } else {
    context.say("Enrolled {}. {} holds {}.", faces, args.gallery,
                counted(std::ssize(recognizer.gallery()->people()), "person", "people"));
  }
  return args.strict && enrollment.held_back() > 0 ? ExitCode::kSkippedInputs : context.outcome();
}

}  // namespace

Command enroll_command() {
  return make_command<EnrollArgs>("enroll", "Add people to the gallery from labelled photos",
                                  declare, run);
}

}  // namespace facespan::cli
