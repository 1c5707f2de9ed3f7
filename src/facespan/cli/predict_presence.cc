#include "facespan/cli/predict_presence.h"

#include "facespan/cli/footage.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/pipeline/presence.h"
#include "facespan/report/video_json.h"

namespace facespan::cli {
namespace {

const char* answer_text(bool present) { return present ? "yes" : "no"; }

// A line of JSON for each frame, and one of text for each run of frames with one answer.
void watch_for(const PresenceReader& reader, const Model& model, const Path& path,
               Context& context) {
  VideoReader video(path);
  end_camera_on_interrupt(path);
  std::optional<bool> answer;
  TimeSpan run;
  const auto say_run = [&] {
    if (answer)
      context.say("{}: {}: {}? {}", path, span_text(run), reader.person(), answer_text(*answer));
  };
  reader.read(video, [&](const Frame& frame, const Presence& presence) {
    Json document = frame_json(path, frame);
    document.update(presence_json(presence, model.classes));
    context.emit(document);
    if (answer != presence.present()) {
      say_run();
      answer = presence.present();
      run.start = frame.shown.start;
    }
    run.end = frame.shown.end;
  });
  say_run();
  if (!video.flaw().empty()) context.skip(part_of({path, video.flaw()}));
}

}  // namespace

bool asks_for_presence(const TrainedModel& trained, const std::vector<Path>& inputs) {
  if (!trained.has_positive || !trained.model.takes_images()) return false;
  const auto is_photo_or_folder = [](const Path& input) {
    return has_photo_extension(input) || std::filesystem::is_directory(input);
  };
  const PhotoListing listing = list_photos(inputs, Media::kPhotosAndVideos);
  return std::ranges::any_of(listing.photos, is_video, &PhotoFile::path) ||
         (trained.model.describer->plan().needs_detector &&
          std::ranges::all_of(inputs, is_photo_or_folder));
}

ExitCode predict_presence(const TrainedModel& trained, const std::vector<Path>& inputs,
                          const ReaderOptions& options, Context& context) {
  const PresenceReader reader(trained, options);
  const PhotoInputs files(inputs, {}, context);
  files.each(
      "Predicting", context, [&](Index, const Image& photo) { return reader.read(photo); },
      [&](Index i, const Presence& presence) {
        const Path& path = files.paths()[i];
        Json document{{"path", path.native()}};
        document.update(presence_json(presence, trained.model.classes));
        context.emit(document);
        context.say("{}: {}? {}", path, reader.person(), answer_text(presence.present()));
      },
      [&](Index i) { watch_for(reader, trained.model, files.paths()[i], context); });
  return context.outcome();
}

}  // namespace facespan::cli
