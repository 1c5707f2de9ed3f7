#include <unistd.h>

#include <iostream>
#include <iterator>
#include <set>
#include <sstream>

#include "facespan/cli/command.h"
#include "facespan/cli/face_printer.h"
#include "facespan/cli/remains.h"
#include "facespan/core/atomic_file.h"
#include "facespan/core/installation.h"
#include "facespan/core/text.h"
#include "facespan/report/gallery_json.h"
#include "facespan/tasks/collection.h"

namespace facespan::cli {
namespace {

struct ForgetArgs {
  std::string name;
  ForgetOptions options;
  bool yes = false;
  Path gallery = kDefaultGallery;
};

void declare(Parser& parser, ForgetArgs& args) {
  parser.positional("NAME", args.name, "Who to erase", false);
  parser.option("--face", "NUMBER", args.options.faces,
                "Also erase this unnamed face, such as a look-alike");
  parser.option("--sheet", "FILE.png", args.options.sheet,
                "Draw the look-alikes, with their numbers");
  parser.flag("--yes", args.yes, "Do not ask first; look-alikes are left unless given by --face");
  declare_gallery(parser, args.gallery);
  parser.example("facespan forget \"Ada Lovelace\"");
  parser.example("facespan forget --face 12 --face 40");
}

std::string text_of(const Erasure& erasure) {
  std::string unnamed = counted(std::ssize(erasure.unnamed), "unnamed face");
  if (!erasure.person) return unnamed;
  std::string named =
      fmt::format("{} and their {}", erasure.person->name, counted(erasure.person->faces, "face"));
  return erasure.unnamed.empty() ? named : fmt::format("{}, with {},", named, unnamed);
}

void list_look_alikes(const Erasure& erasure) {
  for (const Hit& hit : erasure.look_alikes) {
    const StoredFace& face = hit.face;
    note("  face {}: {}, {}", face.id,
         face.paths.empty() ? "a photo that is gone" : face.paths.front(), place_text(face));
  }
}

std::string ask(const std::string& question) {
  fmt::print(stderr, "{} ", printable(question));
  std::string answer;
  if (!std::getline(std::cin, answer)) throw InputError("nothing was erased");
  return fold_case(clean_name(answer));
}

// Those that an answer of numbers, or of "all", picks.
std::vector<FaceId> picked(std::string answer, std::span<const Hit> offered) {
  std::ranges::replace(answer, ',', ' ');
  std::istringstream stream(answer);
  std::set<std::string> words(std::istream_iterator<std::string>(stream), {});
  const bool all = words.erase("all") > 0;
  words.erase("none");
  std::vector<FaceId> faces;
  for (const Hit& hit : offered) {
    if (words.erase(std::to_string(hit.face.id)) > 0 || all) faces.push_back(hit.face.id);
  }
  if (words.empty()) return faces;
  throw InputError("'{}' is none of those faces; nothing was erased", *words.begin());
}

void ask_about_look_alikes(const Collection& collection, const Path& sheet, Erasure& erasure) {
  // Without --sheet it lasts only as long as the question, as it may show the person.
  const Path shown = sheet.empty() ? cache_folder() / "work" / "look-alikes.png" : sheet;
  const std::shared_ptr<void> removal(nullptr, [&](void*) {
    if (std::error_code ignored; sheet.empty()) std::filesystem::remove(shown, ignored);
  });
  if (sheet.empty()) {
    AtomicFile file(shown, AtomicFile::Readers::kOwnerOnly);
    file.write(encode_image(collection.look_alikes_sheet(erasure), ".png"));
    file.finish();
  }
  note("Their pictures are in {}", shown);
  const std::string answer = ask("Which of them are to be erased too? [numbers, all, or none]");
  collection.confirm_faces(picked(answer, erasure.look_alikes), erasure);
}

void ask_first(const Collection& collection, const Path& sheet, Erasure& erasure) {
  if (!erasure.look_alikes.empty()) {
    note("{} may show them too:", counted(std::ssize(erasure.look_alikes), "more face"));
    list_look_alikes(erasure);
  }
  note_paths("The name will be taken out of these sidecars:", erasure.holders.own_sidecars);
  note_paths("These sidecars have the name too, and will stay as they are:",
             erasure.holders.sidecars);
  note_paths("These outputs were written with the name or the face, and will stay:",
             erasure.holders.outputs);
  if (isatty(STDIN_FILENO) == 0)
    throw InputError("add --yes to erase {} for good", text_of(erasure));
  if (!erasure.look_alikes.empty()) ask_about_look_alikes(collection, sheet, erasure);
  const std::string answer = ask(fmt::format("Erase {} for good? [y/N]", text_of(erasure)));
  if (answer != "y" && answer != "yes") throw InputError("nothing was erased");
}

ExitCode run(const ForgetArgs& args, Context& context) {
  ForgetOptions options = args.options;
  if (!args.name.empty()) options.name = args.name;
  if (!options.name && options.faces.empty()) throw InputError("give a name, or faces with --face");
  Recognizer recognizer = recognizer_of(args.gallery);
  Erasure erasure = recognizer.plan_erasure(options);
  if (!args.yes) ask_first(Collection(recognizer), options.sheet, erasure);

  const Remains remains = recognizer.forget(erasure);
  context.emit(erasure_json(erasure, remains));
  context.say("Erased {} from {}. The photos are untouched.", text_of(erasure), args.gallery);
  if (!erasure.look_alikes.empty()) {
    note("Left {} that may show them. To erase one, run 'facespan forget --face NUMBER'.",
         counted(std::ssize(erasure.look_alikes), "look-alike"));
    if (args.yes) list_look_alikes(erasure);
  }
  report_remains(remains, args.gallery, context);
  return context.outcome();
}

}  // namespace

Command forget_command() {
  return make_command<ForgetArgs>("forget", "Erase a person from the gallery", declare, run);
}

}  // namespace facespan::cli
