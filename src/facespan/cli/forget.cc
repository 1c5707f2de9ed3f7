#include <unistd.h>

#include <iostream>

#include "facespan/cli/command.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/core/error.h"
#include "facespan/core/text.h"
#include "facespan/core/work_cache.h"
#include "facespan/gallery/gallery.h"

namespace facespan::cli {
namespace {

struct ForgetArgs {
  std::string name;
  bool yes = false;
  Path gallery = kDefaultGallery;
};

void declare(Parser& parser, ForgetArgs& args) {
  parser.positional("NAME", args.name, "Who to erase");
  parser.flag("--yes", args.yes, "Do not ask first");
  declare_gallery(parser, args.gallery);
  parser.example("facespan forget \"Ada Lovelace\"");
}

void confirm(const Person& person) {
  const std::string what =
      fmt::format("{} and their {}", person.name, counted(person.faces, "face"));
  if (isatty(STDIN_FILENO) == 0) throw InputError("add --yes to erase {} for good", what);
  fmt::print(stderr, "Erase {} for good? [y/N] ", printable(what));
  std::string answer;
  std::getline(std::cin, answer);
  answer = fold_case(clean_name(answer));
  if (answer != "y" && answer != "yes") throw InputError("nothing was erased");
}

ExitCode run(const ForgetArgs& args, Context& context) {
  Gallery gallery(args.gallery);
  const Person named = gallery.person(args.name);
  if (!args.yes) confirm(named);
  // Features of the person's photos may be in the cache, which cannot tell whose they are.
  WorkCache::shared().clear();
  const auto [person, paths_cleared] = gallery.forget(args.name);
  if (paths_cleared > 0) {
    note(
        "The name also stood in the paths of {} of other people; their faces stay, without the "
        "paths",
        counted(paths_cleared, "photo"));
  }
  context.emit({{"forgotten", person.name}, {"faces", person.faces}});
  context.say("Erased {} and their {} from {}. Their photos are untouched.", person.name,
              counted(person.faces, "face"), args.gallery);
  return ExitCode::kDone;
}

}  // namespace

Command forget_command() {
  return make_command<ForgetArgs>("forget", "Erase a person from the gallery", declare, run);
}

}  // namespace facespan::cli
