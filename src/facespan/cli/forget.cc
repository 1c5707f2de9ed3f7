#include <unistd.h>

#include <iostream>

#include "facespan/cli/command.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/core/error.h"
#include "facespan/core/text.h"
#include "facespan/report/gallery_json.h"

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

std::string text_of(const Erasure& erasure) {
  std::string named =
      fmt::format("{} and their {}", erasure.person.name, counted(erasure.person.faces, "face"));
  if (erasure.unnamed.empty()) return named;
  return fmt::format("{}, with {} like them,", named,
                     counted(std::ssize(erasure.unnamed), "unnamed face"));
}

void confirm(const std::string& what) {
  if (isatty(STDIN_FILENO) == 0) throw InputError("add --yes to erase {} for good", what);
  fmt::print(stderr, "Erase {} for good? [y/N] ", printable(what));
  std::string answer;
  std::getline(std::cin, answer);
  answer = fold_case(clean_name(answer));
  if (answer != "y" && answer != "yes") throw InputError("nothing was erased");
}

ExitCode run(const ForgetArgs& args, Context& context) {
  Gallery gallery(args.gallery);
  const Erasure erasure = plan_erasure(gallery, args.name);
  if (!args.yes) confirm(text_of(erasure));
  const std::int64_t paths_cleared = forget(gallery, erasure);
  if (paths_cleared > 0) {
    note(
        "The name also stood in the paths of {} of other people; named faces stay, without the "
        "paths",
        counted(paths_cleared, "photo"));
  }
  context.emit(erasure_json(erasure));
  context.say("Erased {} from {}. Their photos are untouched.", text_of(erasure), args.gallery);
  return ExitCode::kDone;
}

}  // namespace

Command forget_command() {
  return make_command<ForgetArgs>("forget", "Erase a person from the gallery", declare, run);
}

}  // namespace facespan::cli
