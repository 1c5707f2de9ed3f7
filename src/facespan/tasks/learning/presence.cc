#include "facespan/tasks/learning/presence.h"

#include "facespan/core/advice.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/face/describe/align.h"
#include "facespan/pipeline/networks.h"

namespace facespan {
namespace {

// A model with no `face` stage learnt from crops, which are taken to be like those that
// detecting and exporting write.
Specimen specimen_of(const Model& model, const Image& photo, const Face& face) {
  if (model.describer->plan().needs_detector) return {photo, photo, face};
  const ImageShape& shape = model.form.shape;
  return {resized(aligned_face(photo, face, std::max(shape.width, shape.height)),
                  {shape.width, shape.height})};
}

}  // namespace

float Presence::best_margin() const {
  return faces.empty() ? -INFINITY : std::ranges::max(faces, {}, &Answer::margin).margin;
}

PresenceReader::PresenceReader(const TrainedModel& trained, const NetworkOptions& options,
                               PredictionOptions ranking)
    : trained_(trained), ranking_(ranking) {
  const Model& model = trained.model;
  if (!trained.has_positive || !model.takes_images() || !model.classifies()) {
    throw InputError(
        "trying every face takes an \"is it this person?\" model; train one with {}, or name "
        "several people with {}",
        option_text("positive", "NAME"), task_text("identify"));
  }
  NetworkOptions chosen = options;
  if (chosen.detector_name().empty()) chosen.detector = model.describer->options().detector_name();
  detector_ = open_detector(chosen);
}

Presence PresenceReader::read(const Image& photo) const {
  Presence presence;
  for (const Face& face : detector_->find(photo)) {
    const Model& model = trained_.model;
    const Vector input = model.describer->describe(specimen_of(model, photo, face), model.form);
    const Matrix scores = model.scores(input);
    presence.faces.push_back(
        {face, scores(0, 1) - scores(0, 0), predict(trained_, input, ranking_).front()});
  }
  return presence;
}

void PresenceReader::read(VideoReader& video,
                          const std::function<void(const Frame&, const Presence&)>& take) const {
  Progress progress("Watching " + video.path().filename().native(),
                    std::llround(video.seconds() * video.frame_rate()));
  using Reading = std::pair<Frame, Presence>;
  parallel_flow(
      [&] {
        const std::optional<Frame> frame = video.next();
        return frame ? std::optional(Reading(*frame, {})) : std::nullopt;
      },
      [&](Reading& reading) { reading.second = read(std::exchange(reading.first.image, {})); },
      [&](const Reading& reading) {
        take(reading.first, reading.second);
        progress.advance();
      });
}

}  // namespace facespan
