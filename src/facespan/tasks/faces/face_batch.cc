#include "facespan/tasks/faces/face_batch.h"

#include "facespan/core/advice.h"
#include "facespan/face/describe/align.h"
#include "facespan/face/describe/face_picture.h"
#include "facespan/face/detect/skin.h"
#include "facespan/face/track/hiding.h"
#include "facespan/media/drawing.h"

namespace facespan {
namespace {

std::vector<Mark> marks_of(std::span<const FaceResult> faces) {
  std::vector<Mark> marks;
  for (const FaceResult& one : faces) {
    marks.push_back(
        {one.face.box, one.caption(), one.identity && !one.identity->name ? kGray : kBlue});
  }
  return marks;
}

Cover cover_of(const DetectOptions& outputs) {
  return outputs.solid ? Cover::kSolid : Cover::kBlur;
}

}  // namespace

void refuse_copies(const DetectOptions& outputs, std::string_view inputs) {
  refuse_given({{"crop", !outputs.crop.empty()},
                {"annotate", !outputs.annotate.empty()},
                {"blur", !outputs.blur.empty()},
                {"solid", outputs.solid},
                {"skin_masks", !outputs.skin_masks.empty()}},
               fmt::format("is for photos and videos, not for {}", inputs));
}

std::vector<FaceResult> results_of(std::span<const Face> faces) {
  std::vector<FaceResult> results;
  for (const Face& face : faces) results.push_back({face});
  return results;
}

FaceBatch::FaceBatch(const Inputs& inputs, DetectOptions outputs)
    : outputs_(std::move(outputs)),
      inputs_(inputs, {outputs_.crop, outputs_.annotate, outputs_.blur, outputs_.skin_masks}) {
  refuse_given({{"solid", outputs_.solid && outputs_.blur.empty()}},
               "needs " + option_text("blur"));
}

BatchResult FaceBatch::run(FaceTask& task, const Detector& detector,
                           const BatchObserver& observer) {
  crops_ = inputs_.output(outputs_.crop, OutputFolder::Holds::kParts);
  annotated_ = inputs_.output(outputs_.annotate);
  blurred_ = inputs_.output(outputs_.blur, OutputFolder::Holds::kHiddenCopies);
  masks_ = inputs_.output(outputs_.skin_masks, OutputFolder::Holds::kParts);

  BatchResult batch{.passed_over = inputs_.passed_over()};
  std::size_t left = inputs_.unread_folders().size() + inputs_.items().size();
  const auto hand_over = [&](FileResult file) {
    if (--left == 0) file.passed_over = batch.passed_over;
    observer.on_file ? observer.on_file(file) : batch.files.push_back(std::move(file));
  };
  inputs_.each(
      task.title(),
      [&](Index i, const TaggedImage& photo) { return read_photo(i, photo, task, detector); },
      [&](Index, FileResult file) { hand_over(std::move(file)); },
      [&](Index i) { hand_over(watch_video(i, task, detector, observer)); },
      [&](const InputBatch::Failure& failure) {
        hand_over({.path = failure.path, .input = failure.input, .error = failure.cause});
      });
  for (OutputFolder* folder : folders()) {
    for (const auto& [path, cause] : folder->finish()) hand_over({.path = path, .error = cause});
  }
  batch.passed_over.tell();
  return batch;
}

std::vector<OutputFolder*> FaceBatch::folders() const {
  std::vector<OutputFolder*> all{crops_.get(), annotated_.get(), blurred_.get(), masks_.get()};
  std::erase(all, nullptr);
  return all;
}

FileResult FaceBatch::read_photo(Index i, const TaggedImage& photo, const FaceTask& task,
                                 const Detector& detector) const {
  std::vector<FaceResult> faces = task.of_photo(photo);
  for (Index face = 0; crops_ && face < std::ssize(faces); ++face) {
    crops_->write_part(i, face, aligned_face(photo, faces[face].face, kCropSide),
                       photo.tags.credits);
  }
  if (annotated_) annotated_->write_copy(i, annotated(photo, marks_of(faces)), photo.tags.credits);
  if (blurred_) {
    std::vector<Box> bare;
    std::vector<Box> hidden;
    for (const FaceResult& one : faces) (one.stays_bare ? bare : hidden).push_back(one.face.box);
    blurred_->write_copy(
        i, covered(photo, boxes_to_hide(photo, detector, hidden, bare), cover_of(outputs_)));
  }
  if (masks_) {
    const Image raw = skin_mask(photo);
    masks_->write_part(i, 0, raw);
    masks_->write_part(i, 1, filtered_skin_mask(raw));
  }
  for (OutputFolder* folder : folders()) folder->complete(i);
  FileResult file{.path = inputs_.items()[i].path,
                  .input = inputs_.items()[i].input,
                  .faces = std::move(faces),
                  .flaw = photo.tags.flaw()};
  task.describe_file(photo, file);
  return file;
}

FileResult FaceBatch::watch_video(Index i, FaceTask& task, const Detector& detector,
                                  const BatchObserver& observer) const {
  FileResult file{inputs_.items()[i].path, inputs_.items()[i].input};
  VideoReader video(file.path);
  std::optional<VideoWriter> boxed;
  std::optional<HiddenCopy> hidden;
  if (annotated_) boxed.emplace(annotated_->copy_path(i), video);
  if (blurred_) hidden.emplace(blurred_->copy_path(i), video, detector, cover_of(outputs_));
  FollowOptions options = task.begin_video();
  options.wants_images = boxed || hidden;
  options.search_every_frame = hidden.has_value();
  if (is_camera(file.path) && observer.on_camera) observer.on_camera(file.path);

  // Until the video ends, the appearances are in the order of their tracks' numbers.
  const auto on_track = [&](const Track& track) {
    const Track::KeyFrame& best = track.key_frames.front();
    FaceResult& appearance = file.faces.emplace_back(FaceResult{
        .face = best.face, .track = track.number, .span = track.span(), .time = best.time});
    task.describe(track, appearance);
    if (crops_) crops_->write_part(i, track.number - 1, best.aligned);
    if (observer.on_appearance) observer.on_appearance(file.path, appearance);
  };
  const std::function on_frame = [&](const FollowedFrame& followed) {
    const Frame& frame = followed.frame;
    FrameResult result{file.path, file.input, frame.number, frame.shown.start};
    for (const Track* track : followed.tracks) {
      FaceResult& face = result.faces.emplace_back(file.faces[track->number - 1]);
      face.face = track->face_in(frame.number);
      face.span.reset();
      task.describe_in(*track, frame, face);
    }
    if (observer.on_frame) observer.on_frame(result);
    if (boxed) boxed->write(annotated(frame.image, marks_of(result.faces)), frame.shown);
    if (hidden)
      hidden->add(followed,
                  [&](const Track& track) { return file.faces[track.number - 1].stays_bare; });
  };
  const Followed followed =
      follow_faces(video, detector, options, on_track,
                   options.wants_images || observer.on_frame ? on_frame : nullptr);
  if (boxed) boxed->finish();
  if (hidden) hidden->finish();
  for (OutputFolder* folder : folders()) folder->complete(i);

  std::ranges::stable_sort(file.faces, {}, [](const FaceResult& one) { return one.span->start; });
  file.video = {followed.frames, followed.seconds};
  file.flaw = followed.flaw;
  task.describe_file({}, file);
  return file;
}

}  // namespace facespan
