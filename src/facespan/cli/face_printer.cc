#include "facespan/cli/face_printer.h"

#include <csignal>

#include "facespan/face/describe/face_picture.h"
#include "facespan/report/camera_json.h"
#include "facespan/report/face_json.h"

namespace facespan::cli {
namespace {

std::string caption_or_face(const FaceResult& face) {
  return face.caption().empty() ? "face" : face.caption();
}

std::string reason_text(const FaceResult& face) {
  return face.identity && face.identity->reason ? ": " + face.identity->reason->text : "";
}

void say_face(Context& context, const Path& path, const FaceResult& face) {
  const std::string box = box_text(face.face.box);
  if (const std::optional<Identity>& identity = face.identity) {
    context.say("{}: {} (similarity {:.3f}, threshold {:.3f}), {}{}", path, face.caption(),
                identity->similarity, identity->threshold, box, reason_text(face));
    for (const auto& [name, similarity] : identity->top)
      context.say("  {:.3f} {}", similarity, name);
  } else if (const std::optional<Expression>& expression = face.expression) {
    std::vector<std::string> others;
    for (Index other = 0; other < std::ssize(expression->probabilities); ++other) {
      if (other != expression->best) others.push_back(expression->text(other));
    }
    context.say("{}: {}, {}", path, face.caption(), box);
    context.say("  {}", fmt::join(others, ", "));
  } else {
    context.say("  {}, confidence {:.2f}", box, face.face.confidence);
  }
}

// " (Ada, 2 unnamed, 1 doubtful)"
std::string names_text(std::span<const Mask> masks) {
  std::set<std::string> names;
  std::map<std::string, int> counts;
  for (const Mask& mask : masks) {
    if (mask.name) {
      names.insert(*mask.name);
    } else {
      ++counts[mask.reason == Mask::Reason::kDoubtful    ? "doubtful"
               : mask.reason == Mask::Reason::kResembles ? "alike"
                                                         : "unnamed"];
    }
  }
  std::vector<std::string> parts(names.begin(), names.end());
  for (const auto& [kind, count] : counts | std::views::reverse)
    parts.push_back(fmt::format("{} {}", count, kind));
  return parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, ", "));
}

void print_file(Context& context, const FileResult& file) {
  if (!file.error.empty()) context.skip({file.path, file.error});
  context.emit(file_json(file));
  if (!file.flaw.empty()) context.skip(part_of({file.path, file.flaw}));
  if (file.faces.empty() && file.error.empty() && !file.masks)
    context.say("{}: no face", file.path);
  if (!file.faces.empty() && !file.video) {
    if (file.faces.front().caption().empty())
      context.say("{}: {}", file.path, counted(std::ssize(file.faces), "face"));
    for (const FaceResult& face : file.faces) say_face(context, file.path, face);
  }
  if (const std::optional<Masks>& masks = file.masks)
    context.say("{}: {} hidden{}, {} visible{}, in {}", file.path, masks->hidden.size(),
                names_text(masks->hidden), masks->visible.size(), names_text(masks->visible),
                masks->copy);
}

void print_frame(Context& context, const FrameResult& frame) {
  context.emit(frame_json(frame));
  std::vector<std::string> texts;
  texts.reserve(frame.faces.size());
  for (const FaceResult& face : frame.faces)
    texts.push_back(fmt::format("{} {}", caption_or_face(face), box_text(face.face.box)));
  context.say("{} at {}: {}", frame.path, time_text(frame.time),
              texts.empty() ? "no face" : fmt::to_string(fmt::join(texts, "; ")));
}

// A stream may run for weeks, so each line has the time of day.
void print_event(Context& context, const Path& path, const FaceEvent& event) {
  const Timestamp now = timestamp_now();
  context.emit(stream_event_json(path, now, event));

  const FaceResult& face = event.appearance;
  const std::string news =
      event.kind == FaceEvent::Kind::kBegin ? fmt::format("{} appears", caption_or_face(face))
      : event.kind == FaceEvent::Kind::kChange
          ? fmt::format("is now {}", caption_or_face(face))
          : fmt::format("{} was seen from {}", caption_or_face(face), span_text(*face.span));
  context.say("{} track {}: {}, {}{}", timestamp_text(now), face.track, news,
              box_text(face.face.box), reason_text(face));
}

}  // namespace

BatchObserver face_printer(Context& context, bool every_frame) {
  BatchObserver printer{.on_file = [&](const FileResult& file) { print_file(context, file); },
                        .on_camera = end_camera_on_interrupt};
  printer.on_appearance = [&](const Path& path, const FaceResult& face) {
    context.say("{}: {}: {}, {}{}", path, span_text(*face.span), caption_or_face(face),
                box_text(face.face.box), reason_text(face));
  };
  printer.on_event = [&](const Path& path, const FaceEvent& event) {
    print_event(context, path, event);
  };
  if (every_frame)
    printer.on_frame = [&](const FrameResult& frame) { print_frame(context, frame); };
  return printer;
}

void end_camera_on_interrupt(const Path& camera) {
  note("Watching {}; Ctrl-C ends it", camera);
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int caught) {
      stop_cameras();
      std::signal(caught, SIG_DFL);
    });
  }
}

std::string box_text(const Box& box) {
  const cv::Rect pixels = whole_pixels(box);
  return fmt::format("{}x{} at ({}, {})", pixels.width, pixels.height, pixels.x, pixels.y);
}

std::string span_text(TimeSpan span) {
  return fmt::format("{} to {}", time_text(span.start), time_text(span.end));
}

std::string place_text(const StoredFace& face) {
  return face.span ? span_text(*face.span) : box_text(face.face.box);
}

}  // namespace facespan::cli
