#include "facespan/cli/command.h"
#include "facespan/cli/face_printer.h"
#include "facespan/cli/remains.h"
#include "facespan/core/advice.h"
#include "facespan/core/text.h"
#include "facespan/media/dates.h"
#include "facespan/report/face_json.h"
#include "facespan/report/gallery_json.h"

namespace facespan::cli {
namespace {

// One for all the subcommands, as --gallery may stand before theirs or after it.
Path gallery_path = kDefaultGallery;

struct PeopleArgs {
  std::string first;
  std::string second;
  ClusterId cluster = 0;
  std::vector<std::string> names;
  bool withdraw = false;
  ExportOptions exporting;
  std::vector<Path> inputs;
  ImportOptions import;
  NetworkOptions networks;
};

void declare_people(Parser& parser, PeopleArgs& /*args*/) {
  declare_gallery(parser, gallery_path);
  parser.example("facespan people --gallery family.db");
}

ExitCode list_people(const PeopleArgs& /*args*/, Context& context) {
  const std::vector<Person> people = Gallery(gallery_path).people();
  context.emit(people_json(people));
  for (const Person& person : people)
    context.say("{}: {}{}", person.name, counted(person.faces, "face"),
                person.born.empty() ? "" : ", born " + person.born);
  if (people.empty()) note("{} has nobody in it", gallery_path);
  return ExitCode::kDone;
}

ExitCode report(const Gallery& gallery, const Edit& edit, Context& context) {
  context.emit(edit_json(edit));
  const Person person = gallery.person(*edit.name);
  context.say("{} has {}.", person.name, counted(person.faces, "face"));
  return ExitCode::kDone;
}

void declare_name(Parser& parser, PeopleArgs& args) {
  parser.positional("CLUSTER", args.cluster, "Its number, from 'facespan cluster'");
  parser.positional("NAME", args.first, "A new person, or one in the gallery");
  declare_gallery(parser, gallery_path);
  parser.example("facespan people name 12 \"Ada Lovelace\"");
}

ExitCode name(const PeopleArgs& args, Context& context) {
  Gallery gallery(gallery_path);
  return report(gallery, name_cluster(gallery, args.cluster, args.first), context);
}

void declare_rename(Parser& parser, PeopleArgs& args) {
  parser.positional("NAME", args.first, "Who to rename");
  parser.positional("NEW", args.second, "A name that nobody has");
  declare_gallery(parser, gallery_path);
  parser.example("facespan people rename Ada \"Ada Lovelace\"");
}

ExitCode rename(const PeopleArgs& args, Context& context) {
  Gallery gallery(gallery_path);
  return report(gallery, rename_person(gallery, args.first, args.second), context);
}

void declare_merge(Parser& parser, PeopleArgs& args) {
  parser.positional("NAME", args.first, "The name that goes");
  parser.positional("INTO", args.second, "The name that stays");
  declare_gallery(parser, gallery_path);
  parser.example("facespan people merge Ada 'Ada Lovelace'");
}

ExitCode merge(const PeopleArgs& args, Context& context) {
  Gallery gallery(gallery_path);
  return report(gallery, merge_people(gallery, args.first, args.second), context);
}

void declare_separate(Parser& parser, PeopleArgs& args) {
  parser.positional("NAME", args.first, "A person");
  parser.positional("OTHER", args.second, "Someone else, who looks like them");
  declare_gallery(parser, gallery_path);
  parser.example("facespan people separate Ada Augusta");
}

ExitCode separate(const PeopleArgs& args, Context& context) {
  Gallery gallery(gallery_path);
  context.emit(edit_json(separate_people(gallery, args.first, args.second)));
  context.say("{} and {} count as two people.", args.first, args.second);
  return ExitCode::kDone;
}

void declare_accept(Parser& parser, PeopleArgs& args) {
  parser.positional("NAME", args.first, "Whose; by default everyone's", false);
  declare_gallery(parser, gallery_path);
  parser.example("facespan people accept");
}

ExitCode accept(const PeopleArgs& args, Context& context) {
  const Edit edit = recognizer_of(gallery_path)
                        .accept(args.first.empty() ? std::nullopt : std::optional(args.first));
  context.emit(edit_json(edit));
  context.say("Named {}.{}", counted(edit.faces, "face"),
              edit.faces > 0 ? " 'facespan people undo' takes that back." : "");
  return ExitCode::kDone;
}

void declare_agree(Parser& parser, PeopleArgs& args) {
  parser.positional("NAME", args.names, "Who has agreed to be shown; with none, it lists them",
                    false);
  parser.flag("--withdraw", args.withdraw, "They no longer agree");
  declare_gallery(parser, gallery_path);
  parser.example(
      "facespan people agree Ada Bo && facespan identify trip/ --blur to-share/ --agreed");
}

ExitCode agree(const PeopleArgs& args, Context& context) {
  refuse_given({{"withdraw", args.withdraw && args.names.empty()}}, "needs a name");
  const std::vector<std::string> all =
      recognizer_of(gallery_path).agree(args.names, !args.withdraw);
  context.emit({{"agreed", all}});
  context.say("Agreed to be shown: {}",
              all.empty() ? "nobody" : fmt::to_string(fmt::join(all, ", ")));
  return ExitCode::kDone;
}

void declare_born(Parser& parser, PeopleArgs& args) {
  parser.positional("NAME", args.first, "A person in the gallery");
  parser.positional("DATE", args.second, "As 2019-07-14, 2019-07 or 2019; 'unknown' takes it back");
  declare_gallery(parser, gallery_path);
  parser.example("facespan people born Ada 2019-07-14");
}

ExitCode born(const PeopleArgs& args, Context& context) {
  Gallery gallery(gallery_path);
  const Person person = set_birth(
      gallery, args.first, fold_case(args.second) == "unknown" ? "" : typed_date(args.second));
  context.emit(person_json(person));
  context.say("{}'s date of birth is {}.", person.name,
              person.born.empty() ? "unknown" : person.born);
  return ExitCode::kDone;
}

void declare_check(Parser& parser, PeopleArgs& /*args*/) {
  declare_gallery(parser, gallery_path);
  parser.example("facespan people check");
}

ExitCode check(const PeopleArgs& /*args*/, Context& context) {
  Recognizer recognizer = recognizer_of(gallery_path);
  const LabelChecks checks = recognizer.check_labels();
  const std::shared_ptr<Gallery> gallery = recognizer.gallery();
  context.emit(checks_json(*gallery, checks));
  for (const auto& [id, looks_like, is_before_birth] : checks.doubts) {
    const StoredFace face = gallery->face(id);
    context.say("{}, {}: named {}, but {}",
                face.paths.empty() ? Path("a lost photo") : face.paths.front(), place_text(face),
                face.label.name.value_or(""),
                looks_like        ? "looks like " + *looks_like
                : is_before_birth ? "taken before they were born"
                                  : "unlike their other faces");
  }
  for (const Enrollment::Alias& alias : checks.aliases) context.say("{}", alias.advice());
  if (checks.doubts.empty() && checks.aliases.empty()) context.say("No label looks wrong.");
  return ExitCode::kDone;
}

void declare_undo(Parser& parser, PeopleArgs& /*args*/) {
  declare_gallery(parser, gallery_path);
  parser.example("facespan people undo");
}

ExitCode undo_last(const PeopleArgs& /*args*/, Context& context) {
  Gallery gallery(gallery_path);
  const Edit edit = undo(gallery);
  context.emit(edit_json(edit));
  context.say("Undid '{}' of {}.", edit.kind, counted(edit.faces, "face"));
  return ExitCode::kDone;
}

void declare_export(Parser& parser, PeopleArgs& args) {
  parser.positional("DIR|FILE.csv", args.exporting.output,
                    "A folder for each person's numbered crops, or a table of the labels", false);
  parser.flag("--xmp", args.exporting.xmp,
              "Instead, write an XMP sidecar beside each photo, as digiKam can read");
  parser.option("--copy", "DIR", args.exporting.copy,
                "Instead, copy the photos to a folder with the names inside, for Lightroom");
  declare_gallery(parser, gallery_path);
  parser.example("facespan people export faces/ && facespan train faces/ -o people.model");
}

ExitCode export_labels(const PeopleArgs& args, Context& context) {
  const Exported exported = recognizer_of(gallery_path).export_labels(args.exporting);
  context.skip_all(exported.skipped);
  context.emit(exported_json(exported));
  const ExportOptions& options = args.exporting;
  std::string target = options.xmp ? counted(exported.files, "sidecar") : options.output.native();
  if (!options.copy.empty())
    target = fmt::format("{} in {}", counted(exported.files, "copy", "copies"), options.copy);
  context.say("Wrote {} to {}.", counted(exported.faces, "face"), target);
  if (exported.copies_with_sidecar > 0) {
    context.say("{} of them got a sidecar, as the names cannot be put inside.",
                exported.copies_with_sidecar);
  }
  if (!exported.holding_withdrawn_names.empty()) {
    context.say("A name that you took back is still inside these photos, which were not changed:");
    for (const Path& photo : exported.holding_withdrawn_names) context.say("  {}", photo);
  }
  return context.outcome();
}

void declare_import(Parser& parser, PeopleArgs& args) {
  parser.positional(
      "INPUT", args.inputs,
      "A CSV of labels, another gallery, or scanned photos or folders with names from XMP, "
      "Picasa or Google Takeout");
  parser.flag("--overwrite", args.import.overwrite, "Also rename faces that have another name");
  declare_gallery(parser, gallery_path);
  declare_networks(parser, args.networks);
  parser.example("facespan people import ~/Pictures");
  parser.example("facespan people import 2023.db 2024.db --gallery all.db");
}

ExitCode import_from(const PeopleArgs& args, Context& context) {
  const Imported imported =
      recognizer_of(gallery_path, args.networks).import_labels(args.inputs, args.import);
  context.skip_all(imported.skipped);
  context.emit(imported_json(imported));
  context.say("Named {}; {} had their names already. Added {}{} to the gallery.",
              counted(imported.named, "face"), imported.already_named,
              counted(imported.drawn, "face"),
              imported.files == 0 ? "" : " and " + counted(imported.files, "file"));
  for (const auto& [name, faces, left] : imported.forgotten) {
    context.say("Erased {} of {}, whom the other gallery has forgotten. {}", counted(faces, "face"),
                name,
                left == 0 ? "They are forgotten here too."
                          : fmt::format("To erase their other {} here, run 'facespan forget {}'.",
                                        counted(left, "face"), shell_word(name)));
  }
  report_remains(imported.remains, gallery_path, context);
  return context.outcome();
}

}  // namespace

Command people_command() {
  Command command = make_command("people", "List the gallery's people, or edit their labels",
                                 declare_people, list_people);
  command.subcommands = {
      make_command("name", "Give a cluster a name", declare_name, name),
      make_command("rename", "Change a person's name", declare_rename, rename),
      make_command("merge", "Make two names one person", declare_merge, merge),
      make_command("separate", "Say that two look-alikes are two people", declare_separate,
                   separate),
      make_command("accept", "Give the sure suggestions their names", declare_accept, accept),
      make_command("agree", "Note who has agreed to be shown", declare_agree, agree),
      make_command("born", "Note when a person was born", declare_born, born),
      make_command("check", "List the labels that look wrong", declare_check, check),
      make_command("undo", "Take back the last edit of labels", declare_undo, undo_last),
      make_command("export", "Write the labels as crops, CSV or XMP", declare_export,
                   export_labels),
      make_command("import", "Read labels from CSV or other programs, or add another gallery",
                   declare_import, import_from)};
  return command;
}

}  // namespace facespan::cli
