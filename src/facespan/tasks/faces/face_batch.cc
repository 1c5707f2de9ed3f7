#include "facespan/tasks/faces/face_batch.h"

#include "facespan/core/advice.h"
#include "facespan/face/describe/align.h"
#include "facespan/face/describe/face_picture.h"
#include "facespan/face/detect/skin.h"
#include "facespan/face/hide/find_masks.h"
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

// The file's appearances are in the order of their tracks' numbers.
FrameResult result_of(const FollowedFrame& followed, const FileResult& file, FaceTask& task) {
  const Frame& frame = followed.frame;
  FrameResult result{file.path, file.input, frame.number, frame.shown.start};
  for (const Track* track : followed.tracks) {
    FaceResult& face = result.faces.emplace_back(file.faces[track->number - 1]);
    face.face = track->face_in(frame.number);
    face.span.reset();
    task.describe_in(*track, frame, face);
  }
  return result;
}

}  // namespace

void refuse_copies(const DetectOptions& outputs, std::string_view inputs) {
  refuse_given({{"crop", !outputs.crop.empty()},
                {"annotate", !outputs.annotate.empty()},
                {"blur", !outputs.blur.empty()},
                {"solid", outputs.solid},
                {"sheet", !outputs.sheet.empty()},
                {"mute", outputs.mute},
                {"masks", outputs.masks.has_value()},
                {"skin_masks", !outputs.skin_masks.empty()}},
               fmt::format("is for photos and videos, not for {}", inputs));
}

std::vector<FaceResult> results_of(std::span<const Face> faces) {
  std::vector<FaceResult> results;
  for (const Face& face : faces) results.push_back({face});
  return results;
}

FaceBatch::FaceBatch(const Inputs& inputs, DetectOptions outputs,
                     std::vector<std::string> hidden_people)
    : outputs_(std::move(outputs)),
      hidden_people_(std::move(hidden_people)),
      inputs_(inputs, {outputs_.crop, outputs_.annotate, outputs_.blur, outputs_.skin_masks}) {
  const auto& [crop, annotate, blur, skin_masks, solid, sheet, mute, masks] = outputs_;
  if (blur.empty())
    refuse_given(
        {{"solid", solid}, {"sheet", !sheet.empty()}, {"mute", mute}, {"masks", masks.has_value()}},
        "needs " + option_text("blur"));
  if (!masks) return;
  refuse_given({{"crop", !crop.empty()},
                {"annotate", !annotate.empty()},
                {"skin_masks", !skin_masks.empty()}},
               "needs a search, which " + option_text("masks") + " takes the place of");
  for (const Masks& file : *masks) {
    for (const Mask& mask : file.hidden) {
      if (mask.name) hidden_people_.push_back(*mask.name);
    }
  }
  std::ranges::sort(hidden_people_);
  hidden_people_.erase(std::ranges::unique(hidden_people_).begin(), hidden_people_.end());
}

BatchResult FaceBatch::run(FaceTask& task, const Detector& detector,
                           const BatchObserver& observer) {
  return for_each_file(
      task.title(),
      [&](Index i, const TaggedImage& photo) { return read_photo(i, photo, task, detector); },
      [&](Index i) { return watch_video(i, task, detector, observer); }, observer);
}

BatchResult FaceBatch::copy_as_listed(const BatchObserver& observer) {
  refuse_given({{"frames", static_cast<bool>(observer.on_frame)}},
               "needs a search, which " + option_text("masks") + " takes the place of");
  const auto copy_photo = [&](Index i, const TaggedImage& photo) {
    FileResult file{.path = items()[i].path,
                    .input = items()[i].input,
                    .flaw = photo.tags.flaw(),
                    .masks = blurred_->listed(i)};
    blurred_->write_photo(i, photo, *file.masks);
    return file;
  };
  return for_each_file(
      "Copying", copy_photo, [&](Index i) { return blurred_->write_video(i, blurred_->listed(i)); },
      observer);
}

BatchResult FaceBatch::for_each_file(
    const std::string& title, const std::function<FileResult(Index, const TaggedImage&)>& of_photo,
    const std::function<FileResult(Index)>& of_video, const BatchObserver& observer) {
  crops_ = inputs_.output(outputs_.crop, OutputFolder::Holds::kParts);
  annotated_ = inputs_.output(outputs_.annotate);
  if (!outputs_.blur.empty())
    blurred_ = std::make_unique<HiddenCopies>(inputs_, outputs_, hidden_people_);
  masks_ = inputs_.output(outputs_.skin_masks, OutputFolder::Holds::kParts);

  BatchResult batch{.passed_over = inputs_.passed_over()};
  std::size_t left = inputs_.unread_folders().size() + inputs_.items().size();
  const auto hand_over = [&](FileResult file) {
    if (--left == 0) file.passed_over = batch.passed_over;
    observer.on_file ? observer.on_file(file) : batch.files.push_back(std::move(file));
  };
  inputs_.each(
      title, of_photo, [&](Index, FileResult file) { hand_over(std::move(file)); },
      [&](Index i) { hand_over(of_video(i)); },
      [&](const InputBatch::Failure& failure) {
        hand_over({.path = failure.path, .input = failure.input, .error = failure.cause});
      });
  std::vector<Skipped> stale = blurred_ ? blurred_->finish() : std::vector<Skipped>();
  for (OutputFolder* folder : folders())
    std::ranges::move(folder->finish(), std::back_inserter(stale));
  for (const auto& [path, cause] : stale) hand_over({.path = path, .error = cause});
  batch.passed_over.tell();
  return batch;
}

std::vector<OutputFolder*> FaceBatch::folders() const {
  std::vector<OutputFolder*> all{crops_.get(), annotated_.get(), masks_.get()};
  std::erase(all, nullptr);
  return all;
}

FileResult FaceBatch::read_photo(Index i, const TaggedImage& photo, const FaceTask& task,
                                 const Detector& detector) const {
  std::vector<FaceResult> faces = task.of_photo(items()[i], photo);
  for (Index face = 0; crops_ && face < std::ssize(faces); ++face) {
    crops_->write_part(i, face, aligned_face(photo, faces[face].face, kCropSide),
                       photo.tags.credits);
  }
  if (annotated_) annotated_->write_copy(i, annotated(photo, marks_of(faces)), photo.tags.credits);
  std::optional<Masks> masks;
  if (blurred_) {
    std::vector<Mask> found(faces.size());
    std::ranges::transform(faces, found.begin(),
                           [](const FaceResult& one) { return mask_of(one.face); });
    masks = task.sort_faces(items()[i], photo, faces, std::move(found));
    add_doubtful_masks(*masks, photo, detector);
    blurred_->write_photo(i, photo, *masks);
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
                  .flaw = photo.tags.flaw(),
                  .masks = std::move(masks)};
  task.describe_file(photo, file);
  return file;
}

FileResult FaceBatch::watch_video(Index i, FaceTask& task, const Detector& detector,
                                  const BatchObserver& observer) const {
  FileResult file{inputs_.items()[i].path, inputs_.items()[i].input};
  VideoReader video(file.path);
  std::optional<VideoWriter> boxed;
  if (annotated_) boxed.emplace(annotated_->copy_path(i), video);
  FollowOptions options = task.begin_video(items()[i]);

  // A file is copied once all its masks are known. A camera cannot be read again, and is copied as
  // they come.
  std::optional<DoubtfulFaces> doubtful;
  if (blurred_) doubtful.emplace(detector, options);
  const std::unique_ptr<VideoWriter> live(
      blurred_ && is_camera(file.path) ? new VideoWriter(blurred_->begin(i, video)) : nullptr);
  std::vector<Mask> unsorted;
  Masks masks;
  const auto settle_masks = [&] {
    const std::span<FaceResult> faces = std::span(file.faces).last(unsorted.size());
    Masks more = task.sort_faces(items()[i], {}, faces, std::exchange(unsorted, {}));
    doubtful->complete(more);
    std::ranges::move(more.hidden, std::back_inserter(masks.hidden));
    std::ranges::move(more.visible, std::back_inserter(masks.visible));
  };
  options.wants_images = boxed || live;
  if (is_camera(file.path) && observer.on_camera) observer.on_camera(file.path);

  const auto on_track = [&](const Track& track) {
    const Track::KeyFrame& best = track.key_frames.front();
    FaceResult& appearance = file.faces.emplace_back(FaceResult{
        .face = best.face, .track = track.number, .span = track.span(), .time = best.time});
    task.describe(track, appearance);
    if (crops_) crops_->write_part(i, track.number - 1, best.aligned);
    if (blurred_) unsorted.push_back(mask_of(track));
    if (observer.on_appearance) observer.on_appearance(file.path, appearance);
  };
  const std::function on_frame = [&](const FollowedFrame& followed) {
    const Frame& frame = followed.frame;
    const FrameResult result = result_of(followed, file, task);
    if (observer.on_frame) observer.on_frame(result);
    if (boxed) boxed->write(annotated(frame.image, marks_of(result.faces)), frame.shown);
    if (!live) return;
    settle_masks();
    live->write(blurred_->covered(i, frame, masks), frame.shown);
  };
  const Followed followed =
      follow_faces(video, detector, options, on_track,
                   options.wants_images || observer.on_frame ? on_frame : nullptr);
  if (boxed) boxed->finish();
  if (live) {
    blurred_->end(i, *live, file.masks.emplace(std::move(masks)));
  } else if (blurred_) {
    settle_masks();
    file.masks = blurred_->write_video(i, std::move(masks)).masks;
  }
  for (OutputFolder* folder : folders()) folder->complete(i);

  std::ranges::stable_sort(file.faces, {}, [](const FaceResult& one) { return one.span->start; });
  file.video = {followed.frames, followed.seconds};
  file.flaw = followed.flaw;
  task.describe_file({}, file);
  return file;
}

}  // namespace facespan
