#include "facespan/cli/footage.h"

#include <csignal>

#include "facespan/cli/photo_arguments.h"
#include "facespan/face/hiding.h"
#include "facespan/report/face_json.h"
#include "facespan/report/video_json.h"

namespace facespan::cli {
namespace {

void report_frame(const Path& path, const FollowedFrame& followed,
                  std::span<const Caption> captions, Context& context) {
  const Frame& frame = followed.frame;
  Json faces = Json::array();
  std::vector<std::string> texts;
  for (const Track* track : followed.tracks) {
    const Face face = track->face_in(frame.number);
    const Caption& caption = captions[faces.size()];
    faces.push_back(face_json(face));
    faces.back()["track"] = track->number;
    faces.back().update(caption.fields);
    texts.push_back(
        fmt::format("{} {}", caption.text.empty() ? "face" : caption.text, box_text(face.box)));
  }
  Json document = frame_json(path, frame);
  document["faces"] = faces;
  context.emit(document);
  context.say("{} at {}: {}", path, time_text(frame.shown.start),
              texts.empty() ? "no face" : fmt::to_string(fmt::join(texts, "; ")));
}

}  // namespace

void declare_frames(Parser& parser, bool& every_frame) {
  parser.flag("--frames", every_frame, "Of a video, also report every frame");
}

void watch(const Path& path, const Detector& detector, const VideoJob& job, Context& context) {
  VideoReader video(path);
  end_camera_on_interrupt(path);
  std::optional<VideoWriter> boxed;
  std::optional<HiddenCopy> hidden;
  if (!job.annotated.empty()) boxed.emplace(job.annotated, video);
  if (!job.blurred.empty()) hidden.emplace(job.blurred, video, detector);
  FollowOptions options = job.follow;
  options.wants_images = boxed || hidden;
  options.search_every_frame = hidden.has_value();

  std::vector<Caption> captions;  // Of each track, by its number.
  std::multimap<double, Json> appearances;
  const auto on_track = [&](const Track& track) {
    const Caption& caption = captions.emplace_back(job.of_track(track));
    appearances.emplace(track.span().start, appearance_json(track, caption.fields));
    context.say("{}: {}: {}, {}{}", path, span_text(track.span()),
                caption.text.empty() ? "face" : caption.text, box_text(track.face().box),
                caption.remark.empty() ? "" : ": " + caption.remark);
  };
  const std::function on_frame = [&](const FollowedFrame& followed) {
    const Frame& frame = followed.frame;
    std::vector<Caption> now;
    std::vector<Mark> marks;
    for (const Track* track : followed.tracks) {
      now.push_back(job.in_frame ? job.in_frame(*track, frame) : captions[track->number - 1]);
      marks.push_back({track->face_in(frame.number).box, now.back().text, now.back().color});
    }
    if (job.every_frame) report_frame(path, followed, now, context);
    if (boxed) boxed->write(annotated(frame.image, marks), frame.shown);
    if (hidden)
      hidden->add(followed, [&](const Track& track) { return captions[track.number - 1].kept; });
  };
  const Followed followed =
      follow_faces(video, detector, options, on_track,
                   options.wants_images || job.every_frame ? on_frame : nullptr);
  if (boxed) boxed->finish();
  if (hidden) hidden->finish();

  if (captions.empty()) context.say("{}: no face", path);
  context.emit(video_json(path, followed,
                          array_of(appearances, [](const auto& entry) { return entry.second; })));
  if (!followed.flaw.empty()) context.skip(part_of({path, followed.flaw}));
}

void end_camera_on_interrupt(const Path& path) {
  if (!is_camera(path)) return;
  note("Watching {}; Ctrl-C ends it", path);
  std::signal(SIGINT, [](int) {
    stop_cameras();
    std::signal(SIGINT, SIG_DFL);
  });
}

std::string span_text(TimeSpan span) {
  return fmt::format("{} to {}", time_text(span.start), time_text(span.end));
}

}  // namespace facespan::cli
