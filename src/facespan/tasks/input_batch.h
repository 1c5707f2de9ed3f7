#pragma once

#include "facespan/media/output_folder.h"
#include "facespan/media/photo_batch.h"
#include "facespan/media/video.h"
#include "facespan/tasks/input.h"

namespace facespan {

// The photos and videos of a task's inputs, with each folder replaced by those below it.
class InputBatch {
 public:
  struct Item : Input {
    Index input = 0;  // The position of the input that it is, or lies in.
    Path relative;    // As in PhotoFile.

    bool is_video() const { return !is_in_memory() && facespan::is_video(path); }
  };

  struct Failure : Skipped {
    Index input = 0;
  };

  // `outputs` are the folders that the task will write to. Throws InputError if two are the same,
  // or the inputs hold no photo or video.
  explicit InputBatch(const Inputs& inputs, const std::vector<Path>& outputs = {});

  const std::vector<Item>& items() const { return items_; }
  const std::vector<Failure>& unread_folders() const { return unread_folders_; }
  const PassedOver& passed_over() const { return passed_over_; }

  // Null if `folder` is empty, as when its option was not given.
  std::unique_ptr<OutputFolder> output(const Path& folder,
                                       OutputFolder::Holds holds = OutputFolder::Holds::kCopies,
                                       std::span<const std::string> secrets = {}) const;

  // Runs `work(i, photo)` on all threads. Then, one at a time and in order, each result goes to
  // `take(i, result)`, each video to `watch(i)`, and whatever cannot be read to `skip(failure)`.
  template <class Work, class Take, class Watch, class Skip>
  void each(const std::string& task, Work work, Take take, Watch watch, Skip skip) const {
    std::ranges::for_each(unread_folders_, skip);
    for (auto first = items_.begin(); first != items_.end();) {
      const auto video = std::find_if(first, items_.end(), std::mem_fn(&Item::is_video));
      each_photo(first - items_.begin(), video - first, task, work, take, skip);
      if (video == items_.end()) return;
      try {
        watch(video - items_.begin());
      } catch (const PhotoError& error) {
        skip(Failure{{video->path, error.cause()}, video->input});
      }
      first = video + 1;
    }
  }

 private:
  template <class Work, class Take, class Skip>
  void each_photo(Index start, Index count, const std::string& task, Work& work, Take& take,
                  Skip& skip) const {
    Progress progress(task, count);
    for_each_readable(
        count, progress, [&](Index i) { return work(start + i, items_[start + i].read_tagged()); },
        [&](Index i, auto result) { take(start + i, std::move(result)); },
        [&](Index i, const std::string& cause) {
          skip(Failure{{items_[start + i].path, cause}, items_[start + i].input});
        });
  }

  std::vector<Path> given_;
  std::vector<Item> items_;
  std::vector<Failure> unread_folders_;
  PassedOver passed_over_;
};

// The paths of those that are on the disk.
std::vector<Path> paths_of(const Inputs& inputs);

}  // namespace facespan
