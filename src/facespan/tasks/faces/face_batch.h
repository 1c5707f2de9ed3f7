#pragma once

#include "facespan/face/track/follow.h"
#include "facespan/tasks/face_results.h"
#include "facespan/tasks/faces/hidden_copies.h"
#include "facespan/tasks/input_batch.h"
#include "facespan/tasks/options.h"

namespace facespan {

// What one task makes of faces, beyond finding them.
class FaceTask {
 public:
  virtual ~FaceTask() = default;

  virtual std::string title() const = 0;  // For its progress.

  // On any thread.
  virtual std::vector<FaceResult> of_photo(const Input& file, const TaggedImage& photo) const = 0;

  // What it says of the file as a whole. `photo` is empty for a video.
  virtual void describe_file(const Image& /*photo*/, FileResult& /*result*/) const {}

  // For each video in turn: how to follow its faces, and then what to say of each track when it
  // ends, and in each of its frames if that changes along it.
  virtual FollowOptions begin_video(const Input& /*file*/) { return {}; }
  virtual void describe(const Track& /*track*/, FaceResult& /*result*/) {}
  virtual void describe_in(const Track& /*track*/, const Frame& /*frame*/,
                           FaceResult& /*result*/) const {}

  // Which of a file's faces a blurred copy hides: by default, all. There is one of `masks` for
  // each. On any thread.
  virtual Masks sort_faces(const Input& /*file*/, const TaggedImage& /*photo*/,
                           std::span<FaceResult> /*faces*/, std::vector<Mask> masks) const {
    return {.hidden = std::move(masks)};
  }
};

// The one loop over photos and videos, with the copies that it writes.
class FaceBatch {
 public:
  // It lists the inputs, so that a wrong one is refused before any network is downloaded.
  FaceBatch(const Inputs& inputs, DetectOptions outputs,
            std::vector<std::string> hidden_people = {});

  const std::vector<InputBatch::Item>& items() const { return inputs_.items(); }

  BatchResult run(FaceTask& task, const Detector& detector, const BatchObserver& observer);

  // With the `masks` of the options. It searches nothing, and so needs no network.
  BatchResult copy_as_listed(const BatchObserver& observer);

 private:
  BatchResult for_each_file(const std::string& title,
                            const std::function<FileResult(Index, const TaggedImage&)>& of_photo,
                            const std::function<FileResult(Index)>& of_video,
                            const BatchObserver& observer);
  FileResult read_photo(Index i, const TaggedImage& photo, const FaceTask& task,
                        const Detector& detector) const;
  FileResult watch_video(Index i, FaceTask& task, const Detector& detector,
                         const BatchObserver& observer) const;

  std::vector<OutputFolder*> folders() const;

  DetectOptions outputs_;
  std::vector<std::string> hidden_people_;
  InputBatch inputs_;
  std::unique_ptr<OutputFolder> crops_;
  std::unique_ptr<OutputFolder> annotated_;
  std::unique_ptr<HiddenCopies> blurred_;
  std::unique_ptr<OutputFolder> masks_;
};

// For inputs of which no pictures are written. Throws InputError if any are asked for.
void refuse_copies(const DetectOptions& outputs, std::string_view inputs);

std::vector<FaceResult> results_of(std::span<const Face> faces);

}  // namespace facespan
