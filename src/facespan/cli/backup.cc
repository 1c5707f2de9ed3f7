#include "facespan/cli/command.h"

namespace facespan::cli {
namespace {

struct BackupArgs {
  Path file;
  Path gallery = kDefaultGallery;
};

void declare(Parser& parser, BackupArgs& args) {
  parser.positional("FILE", args.file, "The copy; it may replace an earlier one of this gallery");
  declare_gallery(parser, args.gallery);
  parser.example("facespan backup backups/monday.db");
}

ExitCode run(const BackupArgs& args, Context& context) {
  recognizer_of(args.gallery).backup(args.file);
  context.emit({{"path", args.file.native()}, {"bytes", std::filesystem::file_size(args.file)}});
  context.say("Copied {} to {}.", args.gallery, args.file);
  return ExitCode::kDone;
}

}  // namespace

Command backup_command() {
  return make_command<BackupArgs>("backup", "Copy the gallery, also while it is in use", declare,
                                  run);
}

}  // namespace facespan::cli
