#include "facespan/cli/command.h"
#include "facespan/core/text.h"
#include "facespan/report/gallery_json.h"

namespace facespan::cli {
namespace {

struct ClusterArgs {
  ClusterOptions options;
  Path gallery = kDefaultGallery;
};

void declare(Parser& parser, ClusterArgs& args) {
  parser.option("--false-match-rate", "R", args.options.false_match_rate,
                "Higher makes fewer, larger clusters, which mix people more often");
  parser.option("--sheet", "FILE.png", args.options.sheet, "Draw the largest clusters, a row each");
  declare_gallery(parser, args.gallery);
  parser.example("facespan cluster --sheet who.png");
}

ExitCode run(const ClusterArgs& args, Context& context) {
  Recognizer recognizer = recognizer_of(args.gallery);
  std::vector<Cluster> found = recognizer.cluster(args.options);
  if (context.json()) context.emit(clusters_json(Collection(recognizer).with_faces(found)));

  const auto alone = std::erase_if(found, [](const Cluster& one) { return one.faces == 1; });
  std::vector<FaceId> ids(found.size());
  std::ranges::transform(found, ids.begin(), &Cluster::clearest);
  const std::vector<StoredFace> clearest = recognizer.gallery()->faces(ids);
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Cluster& one = found[i];
    const std::vector<Path>& paths = clearest[i].paths;
    context.say("cluster {}: {}{}", one.id, counted(one.faces, "face"),
                paths.empty() ? "" : ", as in " + paths.front().native());
  }
  context.say(
      "{}, and {} like no other.{}", counted(std::ssize(found), "cluster"), counted(alone, "face"),
      found.empty()
          ? ""
          : fmt::format(" Name one with 'facespan people name {} NAME'.", found.front().id));
  return ExitCode::kDone;
}

}  // namespace

Command cluster_command() {
  return make_command<ClusterArgs>("cluster", "Group the gallery's unnamed faces by person",
                                   declare, run);
}

}  // namespace facespan::cli
