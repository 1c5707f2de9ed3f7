#include "facespan/body/clip.h"

#include "facespan/core/error.h"

namespace facespan {
namespace {

// A Writer and a Reader take a moment through the same steps, so the two cannot disagree.
struct Writer {
  template <class T>
  void value(const T& item) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes.append(reinterpret_cast<const char*>(&item), sizeof item);
  }

  template <class T>
  void value(const std::vector<T>& list) {
    value(list.size());
    for (const T& item : list) value(item);
  }

  template <class T>
  void value(const std::optional<std::vector<T>>& list) {
    value(list.has_value());
    if (list) value(*list);
  }

  std::string bytes;
};

struct Reader {
  template <class T>
  void value(T& item) {
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&item), sizeof item));
  }

  template <class T>
  void value(std::vector<T>& list) {
    std::size_t size = 0;
    value(size);
    list.resize(std::min(size, bytes.size()));
    for (T& item : list) value(item);
  }

  template <class T>
  void value(std::optional<std::vector<T>>& list) {
    bool is_there = false;
    value(is_there);
    if (is_there) value(list.emplace());
  }

  std::string_view bytes;
};

void transfer(auto& archive, auto& moment) {
  auto& [frame, shown, pose, ball, motion, ball_cues, balls, release, speed] = moment;
  auto& [seen, estimated, in_space, confidence, sharpness, region, outline] = pose;
  std::apply([&](auto&... field) { (archive.value(field), ...); },
             std::tie(frame, shown, ball, motion, ball_cues, balls, release, speed, seen, estimated,
                      in_space, confidence, sharpness, region, outline));
}

}  // namespace

void append(Clip& clip, Moment moment) {
  if (!std::isfinite(moment.time()) || (!clip.empty() && moment.time() <= clip.back().time())) {
    throw InputError("its frame {} is not later than the one before", moment.frame);
  }
  if (!clip.empty()) {
    clip.back().shown.end = moment.time();
    moment.shown.end = 2 * moment.time() - clip.back().time();
  }
  clip.push_back(std::move(moment));
}

Clip mirrored(ClipView clip) {
  Clip result(clip.begin(), clip.end());
  for (Moment& moment : result) {
    const Pose& pose = moment.pose;
    moment.pose = {mirrored(pose.seen), mirrored(pose.estimated), mirrored(pose.estimated_in_space),
                   pose.confidence};
    moment.ball.x = -moment.ball.x;
    if (moment.release) moment.release = opposite(*moment.release);
  }
  return result;
}

std::string to_bytes(ClipView clip) {
  Writer writer;
  for (const Moment& moment : clip) transfer(writer, moment);
  return writer.bytes;
}

Clip clip_from_bytes(std::string_view bytes) {
  Reader reader{bytes};
  Clip clip;
  while (!reader.bytes.empty()) transfer(reader, clip.emplace_back());
  return clip;
}

}  // namespace facespan
