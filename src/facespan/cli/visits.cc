#include "facespan/cli/command.h"
#include "facespan/core/text.h"
#include "facespan/report/camera_json.h"
#include "facespan/report/gallery_json.h"

namespace facespan::cli {
namespace {

// One for the command and its subcommands, as it may stand before those or after them.
Path visited_gallery = kDefaultGallery;

struct VisitsArgs {
  VisitId visit = 0;
  std::string name;
  std::vector<VisitId> visits;
  bool all = false;
};

void declare_visits(Parser& parser, VisitsArgs& /*args*/) {
  declare_gallery(parser, visited_gallery);
  parser.example("facespan visits");
}

ExitCode list_visits(const VisitsArgs& /*args*/, Context& context) {
  Recognizer recognizer = recognizer_of(visited_gallery);
  Visits(recognizer).erase_expired();
  const Paged<Visit> visits = Visits(recognizer).list();
  context.emit(visits_json(visits));
  for (const Visit& visit : visits.items) {
    const std::string stranger =
        visit.visitor ? fmt::format("visitor {}", *visit.visitor) : "too poor to tell";
    context.say("visit {}: {} at {}, for {}: {}", visit.id, timestamp_text(visit.start),
                visit.camera,
                time_text(std::chrono::duration<double>(visit.end - visit.start).count()),
                visit.name.value_or(stranger));
  }
  if (visits.total == 0)
    note("{} has no visit; 'facespan serve --keep-visits DAYS' stores them", visited_gallery);
  return ExitCode::kDone;
}

void declare_visit_naming(Parser& parser, VisitsArgs& args) {
  parser.positional("VISIT", args.visit, "Its number");
  parser.positional("NAME", args.name, "A new person, or one in the gallery");
  declare_gallery(parser, visited_gallery);
  parser.example("facespan visits name 12 \"Ada Lovelace\"");
}

ExitCode name_visitor(const VisitsArgs& args, Context& context) {
  Recognizer recognizer = recognizer_of(visited_gallery);
  const Edit edit = Visits(recognizer).name(args.visit, args.name);
  context.emit(edit_json(edit));
  context.say("Enrolled the face of visit {} as {}.", args.visit, *edit.name);
  return ExitCode::kDone;
}

void declare_visit_erasing(Parser& parser, VisitsArgs& args) {
  parser.positional("VISIT", args.visits, "Their numbers", false);
  parser.flag("--all", args.all, "Every visit instead");
  declare_gallery(parser, visited_gallery);
  parser.example("facespan visits erase 12 13");
}

ExitCode erase_visits(const VisitsArgs& args, Context& context) {
  if (args.all != args.visits.empty()) throw InputError("give the numbers of visits, or --all");
  Recognizer recognizer = recognizer_of(visited_gallery);
  const Visits visits(recognizer);
  const Index erased = args.all ? visits.erase_all() : visits.erase(args.visits);
  context.emit({{"erased", erased}});
  context.say("Erased {}.", counted(erased, "visit"));
  return ExitCode::kDone;
}

}  // namespace

Command visits_command() {
  Command command = make_command("visits", "List who came before the cameras, and name visitors",
                                 declare_visits, list_visits);
  command.subcommands = {
      make_command("name", "Enrol the face of a visit", declare_visit_naming, name_visitor),
      make_command("erase", "Erase visits for good", declare_visit_erasing, erase_visits)};
  return command;
}

}  // namespace facespan::cli
