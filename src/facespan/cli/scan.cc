#include "facespan/cli/command.h"
#include "facespan/core/text.h"
#include "facespan/report/gallery_json.h"

namespace facespan::cli {
namespace {

struct ScanArgs {
  std::vector<Path> inputs;
  ScanOptions options;
  Path gallery = kDefaultGallery;
  NetworkOptions networks;
  std::string scheduler;
};

void declare(Parser& parser, ScanArgs& args) {
  parser.positional("INPUT", args.inputs,
                    "Photos and videos, or folders of them; by default, the folders scanned before",
                    false);
  parser.flag("--prune", args.options.prune,
              "Also drop the photos of missing or empty folders; named faces stay");
  parser.flag("--cluster", args.options.cluster, "Group the unnamed faces afterwards");
  declare_gallery(parser, args.gallery);
  declare_networks(parser, args.networks);
  declare_search(parser, args.networks.search);
  for (const char* limit : {"--min-size", "--max-size", "--count", "--min-confidence"}) {
    parser.notice(limit, args.options.search_is_given);
  }
  declare_scheduler(parser, args.scheduler);
  parser.example("facespan scan ~/Pictures");
}

void print(const ScanReport& report, Context& context) {
  context.skip_all(report.skipped);
  for (const Skipped& file : report.incomplete) context.skip(part_of(file));
  context.emit(scan_json(report));
  context.say("Scanned {}: {} read, {} unchanged, {} moved or copied, {} deleted. Added {}.",
              counted(report.files, "file"), report.read, report.unchanged, report.moved,
              report.removed, counted(report.faces, "face"));
  if (report.with_names > 0) {
    context.say("Found names in or beside {}; 'facespan people import' takes them over.",
                counted(report.with_names, "photo"));
  }
  if (!report.lost_labels.empty()) {
    context.say("{} lost their photo. They are kept, and get it back if it turns up:",
                counted(std::ssize(report.lost_labels), "label"));
    for (const LostLabel& lost : report.lost_labels)
      context.say("  {}, in {}", lost.name, lost.path);
  }
  if (report.out_of_reach > 0) {
    context.say("Kept {} of folders that are missing or empty; --prune would drop them.",
                counted(report.out_of_reach, "file"));
  }
}

ExitCode run(const ScanArgs& args, Context& context) {
  const std::unique_ptr<Workers> workers = context.connect(args.scheduler);
  ScanOptions options = args.options;
  options.workers = workers.get();
  print(recognizer_of(args.gallery, args.networks).scan(args.inputs, options), context);
  return context.outcome();
}

}  // namespace

Command scan_command() {
  return make_command<ScanArgs>("scan", "Store every face of a folder of photos and videos",
                                declare, run);
}

}  // namespace facespan::cli
