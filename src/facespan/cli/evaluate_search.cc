#include "facespan/cli/evaluate_search.h"

#include "facespan/cli/photo_arguments.h"
#include "facespan/core/text.h"
#include "facespan/pipeline/model_reader.h"
#include "facespan/report/video_json.h"

namespace facespan::cli {
namespace {

void report(const Json& document, std::span<const Skipped> skipped, Context& context) {
  for (const Skipped& one : skipped) context.skip(one);
  context.emit(document);
  for (const auto& [name, value] : document["results"][0]["metrics"].items()) {
    context.say("{:>17}  {:.3f}", name, value["mean"].get<double>());
  }
}

}  // namespace

void declare_search_tasks(Parser& parser, SearchTaskArgs& args) {
  parser.option("--boxes", "FILE", args.boxes,
                "For detect: the true boxes of the photos in DATA, unless DATA is that file");
  parser.option("--overlap", "IOU", args.overlap, "For detect: from which a box has found a face");
  parser.option("--model", "FILE", args.model, "For presence: a model trained with --positive");

  declare_search(parser, args.reader.search);
  parser.example("facespan evaluate faces.xml --task detect --detector haar");
}

ExitCode evaluate_detect_task(const Path& data, const SearchTaskArgs& args, Context& context) {
  if (args.boxes.empty() && std::filesystem::is_directory(data)) {
    throw InputError("name the file of true boxes for {} with --boxes", data);
  }
  const std::vector<BoxedPhoto> photos =
      args.boxes.empty() ? read_box_file(data) : read_box_file(args.boxes, data);
  const DetectionScore score = evaluate_detector(*open_detector(args.reader), photos, args.overlap);
  context.say("Found {} of {} in {}, with {}, at an overlap of {}", score.found_faces,
              counted(score.faces, "face"), counted(score.photos, "photo"),
              counted(score.false_boxes, "false box", "false boxes"), args.overlap);
  const std::string name = args.reader.detector_name();
  report(detection_score_json(score, name.empty() ? "default" : name), score.skipped, context);
  return context.outcome();
}

ExitCode evaluate_presence_task(const Path& data, const SearchTaskArgs& args, Context& context) {
  if (args.model.empty()) throw InputError("name the \"is it this person?\" model with --model");
  const TrainedModel trained = load_model(args.model);
  const PresenceReader reader(trained, args.reader);
  const PresenceScore score = evaluate_presence(reader, data);
  const auto& [genuine, impostors, missed, false_yes] = score.decisions;
  context.say("Said yes to {} of {} frames and photos with {}, and to {} of {} without",
              genuine - missed, genuine, reader.person(), false_yes, impostors);
  report(presence_score_json(score, trained.model.pipeline.text()), score.skipped, context);
  return context.outcome();
}

}  // namespace facespan::cli
