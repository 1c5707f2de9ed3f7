#include "facespan/cli/command.h"
#include "facespan/core/text.h"
#include "facespan/report/gallery_json.h"

namespace facespan::cli {
namespace {

struct FoldersArgs {
  Path remove;
  Path gallery = kDefaultGallery;
};

void declare(Parser& parser, FoldersArgs& args) {
  parser.option("--remove", "DIR", args.remove,
                "First drop this one, or leave out this subfolder for good; named faces stay");
  declare_gallery(parser, args.gallery);
  parser.example("facespan folders --remove ~/Downloads");
}

ExitCode run(const FoldersArgs& args, Context& context) {
  Recognizer recognizer = recognizer_of(args.gallery);
  if (!args.remove.empty())
    note("Dropped {} from the gallery.", counted(recognizer.remove_folder(args.remove), "file"));
  const std::vector<LibraryFolder> folders = recognizer.folders();
  context.emit(folders_json(folders));
  for (const auto& [path, files, in_reach, excluded] : folders) {
    context.say("{}: {}{}", path, counted(files, "file"), in_reach ? "" : ", out of reach");
    for (const Path& subfolder : excluded) context.say("  left out: {}", subfolder);
  }
  if (folders.empty()) note("{} knows no folder", args.gallery);
  return ExitCode::kDone;
}

}  // namespace

Command folders_command() {
  return make_command<FoldersArgs>("folders", "List the folders that were scanned, or remove one",
                                   declare, run);
}

}  // namespace facespan::cli
