#include "facespan/pipeline/clip_reader.h"

#include "facespan/pipeline/stage.h"

namespace facespan {
namespace {

Clip with_somebody(Clip clip) {
  if (clip.empty()) throw SampleError("{}", Naming().nobody());
  return clip;
}

}  // namespace

Clip ClipReader::read(const Image& photo) const {
  return with_somebody(follower().main_clip(photo));
}

Clip ClipReader::read(const Path& photo_or_video) const {
  if (!is_video(photo_or_video)) return read(read_image(photo_or_video));
  return with_somebody(follower().main_clip(photo_or_video));
}

Clip ClipReader::read(const Dataset& data, Index row) const try {
  const Sample& sample = data.samples[row];
  if (sample.keypoints) return *sample.keypoints;
  return sample.is_clip ? read(sample.path) : read(data.image(row));
} catch (const PhotoError& error) {
  throw SampleError("{}", error.cause());
}

const PlayerFollower& ClipReader::follower() const {
  const std::scoped_lock lock(mutex_);
  if (!follower_) follower_.emplace(extras_);
  return *follower_;
}

}  // namespace facespan
