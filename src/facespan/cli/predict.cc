#include <fmt/ranges.h>

#include <ranges>
#include <utility>

#include "facespan/cli/command.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/cli/predict_presence.h"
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
  if (asks_for_presence(trained, args.inputs))
    return predict_presence(trained, args.inputs, args.reader, context);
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
  predict_each(
      trained, queries.all, options,
      [&](Index i, const Prediction& prediction) {
        if (pictures) pictures->write_copy(i, prediction.picture);
        const Path picture = pictures ? pictures->copy_path(i) : Path();
        context.emit(prediction_json(queries.all[i], prediction, picture));
        say(context, queries.all[i], prediction, picture);
      },
      [&](Index i, const std::string& cause) { skip(queries.all[i], cause); });
  return context.outcome();
}

}  // namespace

Command predict_command() {
  return make_command<PredictArgs>("predict", "Apply a trained model to new photos or rows",
                                   declare, run);
}

}  // namespace facespan::cli
