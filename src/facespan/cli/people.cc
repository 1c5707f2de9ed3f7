#include "facespan/cli/command.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/core/text.h"
#include "facespan/report/face_json.h"

namespace facespan::cli {
namespace {

struct PeopleArgs {
  Path gallery = kDefaultGallery;
};

void declare(Parser& parser, PeopleArgs& args) {
  declare_gallery(parser, args.gallery);
  parser.example("facespan people --gallery family.db");
}

ExitCode run(const PeopleArgs& args, Context& context) {
  const std::vector<Person> people = Gallery(args.gallery).people();
  context.emit(people_json(people));
  for (const Person& person : people)
    context.say("{}: {}", person.name, counted(person.faces, "face"));
  if (people.empty()) note("{} has nobody in it", args.gallery);
  return ExitCode::kDone;
}

}  // namespace

Command people_command() {
  return make_command<PeopleArgs>("people", "List the people in the gallery", declare, run);
}

}  // namespace facespan::cli
