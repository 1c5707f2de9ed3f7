#include <fmt/ranges.h>

#include <ranges>
#include <utility>

#include "facespan/cli/command.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/cli/predict_presence.h"
#include "facespan/cli/timelines.h"
#include "facespan/pipeline/timeline.h"
#include "facespan/report/model_json.h"

namespace facespan::cli {
namespace {

struct PredictArgs {
  Path model;
  std::vector<Path> inputs;
  PredictionOptions options;
  Path out;
  DataOptions data;
  ReaderOptions reader;
  NamingArgs naming;
};

void declare(Parser& parser, PredictArgs& args) {
  parser.positional("MODEL", args.model, "A file that 'facespan train' wrote");
  parser.positional("INPUT", args.inputs,
                    "Photos, videos, folders of them, or .csv, .mat or .npz files");
  parser.option("--top", "K", args.options.top, "Classes to list, the best included");
  parser.option("--out", "DIR", args.out,
                "Write the completed pictures, or a PCA's reconstructions, here");
  parser.option("--label", "COLUMN", args.data.label, "As for train, for a file of images");
  parser.option("--per-class", "N", args.data.per_class, "As for train, for a .mat or .npz");
  parser.option("--shape", "WxH", args.data.shape, "Size of images that are stored as rows");
  declare_detector(parser, args.reader);
  declare_search(parser, args.reader.search);
  args.naming.declare(parser);
  parser.example("facespan predict people.model new/");
}

std::string name_of(const Query& query) {
  return query.sample.empty() ? query.path.native()
                              : fmt::format("{}, {}", query.path, query.sample);
}

std::string ranking_text(const Prediction& prediction) {
  const RankedClass& best = prediction.ranking.front();
  std::string text = fmt::format("{} ({} {:.4g})", best.name, prediction.score_name, best.score);
  if (prediction.unknown) text = "unknown; most like " + text;
  const char* lead = "; then";
  for (const RankedClass& other : prediction.ranking | std::views::drop(1)) {
    text += fmt::format("{} {} ({:.4g})", std::exchange(lead, ","), other.name, other.score);
  }
  return text;
}

void say(Context& context, const Query& query, const Prediction& prediction, const Path& picture) {
  if (!prediction.ranking.empty()) context.say("{}: {}", name_of(query), ranking_text(prediction));
  if (!picture.empty()) {
    context.say("{}: wrote {}", name_of(query), picture);
  } else if (prediction.vector.size() > 0) {
    context.say("{}: {:.6g}", name_of(query),
                fmt::join(prediction.vector.begin(), prediction.vector.end(), " "));
  }
}

OutputFolder picture_folder(const Path& folder, const std::vector<Query>& queries) {
  std::vector<PhotoFile> sources;
  sources.reserve(queries.size());
  for (const Query& query : queries) sources.push_back({query.path, query.relative});
  return {folder, sources, OutputFolder::Holds::kCopies};
}

ExitCode run(const PredictArgs& args, Context& context) {
  const TrainedModel trained = load_model(args.model);
  const bool follows_people = tells_actions(trained.model);
  if (!follows_people &&
      args.naming.options.false_match_rate != IdentifierOptions().false_match_rate) {
    throw InputError(
        "a model's false match rate is set when it is trained; give it to 'facespan train'");
  }
  if (!follows_people && asks_for_presence(trained, args.inputs)) {
    return predict_presence(trained, args.inputs, args.reader, context);
  }
  if (!follows_people && trained.model.takes_images() &&
      std::ranges::any_of(args.inputs, is_video)) {
    throw InputError(
        "a video takes a model of actions, or one trained with --positive NAME; to name several "
        "people in it, use 'facespan identify'");
  }
  if (!follows_people && !args.naming.person.empty()) {
    throw InputError(
        "--person goes with a model of actions; for a player's throws, use 'facespan throws "
        "--model'");
  }
  PredictionOptions options = args.options;
  options.pictures = !args.out.empty();
  options.validate(trained.model);
  const Queries queries = list_queries(trained.model, args.inputs, args.data);
  const auto pictures =
      options.pictures ? std::optional(picture_folder(args.out, queries.all)) : std::nullopt;

  const auto skip = [&](const Query& query, const std::string& cause) {
    context.skip({name_of(query), cause});
    context.emit(prediction_json(query, cause));
  };
  for (const Skipped& skipped : queries.skipped) skip({skipped.path}, skipped.cause);
  const Naming naming = follows_people ? args.naming.naming() : Naming();

  // A video of actions gets a timeline in its turn; the queries between two go as one batch.
  const auto needs_timeline = [&](const Query& query) {
    return follows_people &&
           (is_video(query.path) || (!naming.person.empty() && has_photo_extension(query.path)));
  };
  for (auto first = queries.all.begin(); first != queries.all.end();) {
    const auto video = std::find_if(first, queries.all.end(), needs_timeline);
    const Index start = first - queries.all.begin();
    predict_each(
        trained, {first, video}, options,
        [&](Index i, const Prediction& prediction) {
          if (pictures) pictures->write_copy(start + i, prediction.picture);
          const Path picture = copy_path(pictures, start + i);
          context.emit(prediction_json(first[i], prediction, picture));
          say(context, first[i], prediction, picture);
        },
        [&](Index i, const std::string& cause) { skip(first[i], cause); });
    if (video == queries.all.end()) break;
    say_timelines(context, trained.model, video->path, naming);
    first = video + 1;
  }
  return context.outcome();
}

}  // namespace

Command predict_command() {
  return make_command<PredictArgs>("predict", "Apply a trained model to new photos, videos or rows",
                                   declare, run);
}

}  // namespace facespan::cli
