#include "facespan/pipeline/presence.h"

#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/face/align.h"
#include "facespan/pipeline/model_reader.h"

namespace facespan {
namespace {

// A model with no `face` stage learnt from crops, which are taken to be like those that
// `detect --crop` and `people export` write.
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

PresenceReader::PresenceReader(const TrainedModel& trained, const ReaderOptions& options)
    : model_(trained.model) {
  if (!trained.has_positive || !model_.takes_images() || !model_.classifies()) {
    throw InputError(
        "trying every face takes an \"is it this person?\" model; train one with --positive NAME, "
        "or "
        "name several people with 'facespan identify'");
  }
  ReaderOptions chosen = options;
  if (chosen.detector_name().empty()) chosen.detector = model_.describer->names().detector;
  detector_ = open_detector(chosen);
}

Presence PresenceReader::read(const Image& photo) const {
  Presence presence;
  for (const Face& face : detector_->find(photo)) {
    const Matrix scores =
        model_.scores(model_.describer->describe(specimen_of(model_, photo, face), model_.form));
    presence.faces.push_back({face, scores(0, 1) - scores(0, 0)});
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
