#pragma once

#include <mutex>

#include "facespan/gallery/search/identifier.h"
#include "facespan/gallery/search/label_checks.h"
#include "facespan/gallery/search/review_queue.h"
#include "facespan/tasks/faces/expression_reader.h"
#include "facespan/tasks/gallery_snapshot.h"
#include "facespan/tasks/options.h"

namespace facespan {

// What a Recognizer owns. Any thread may call it.
class Engine {
 public:
  // `gallery` is empty for none.
  Engine(Path gallery, NetworkOptions options, EmptyGallery empty = EmptyGallery::kRefused);

  const Path& path() const { return path_; }
  const NetworkOptions& options() const { return options_; }

  bool has_gallery() const;  // Not if its file is yet to be made.
  std::shared_ptr<Gallery> gallery();
  std::shared_ptr<Gallery> gallery_made_if_missing();
  std::shared_ptr<Gallery> gallery_to_enroll_in(
      const EnrollOptions& options);  // A dry run makes none.

  // With the encoder that filled the gallery. Throws InputError if the options name another.
  FaceAnalyser analyser();

  // With no gallery, each loads only itself.
  std::shared_ptr<const Detector> detector();
  std::shared_ptr<const Encoder> encoder();

  Index embedding_length();

  // The gallery's own, whichever detector is used. One that has none yet takes calibration_of() its
  // networks, and keeps that from then on. Only then are the networks loaded.
  std::shared_ptr<const Calibration> calibration();

  // Throws InputError if the gallery has nobody to compare with, unless that is allowed.
  Identifier identifier(double rate, int top = 0);

  std::shared_ptr<const EnrolledPeople> people();
  PeopleIndex people_index();  // A copy, which is up to date.

  // Runs `work` on a search of the gallery. Likewise, it throws if that has no faces. Changes wait
  // meanwhile, so `work` must not open the gallery again.
  template <class Work>
  auto searching(Work work) {
    const std::shared_ptr<Gallery> open = filled_gallery();
    const std::shared_ptr<const Calibration> strangers = calibration();
    PeopleIndex index = people_index();
    const Snapshot snapshot(*open);
    // An edit may have come between.
    return work(GallerySearch{*open, *index.current(*open), *strangers});
  }
  std::shared_ptr<Gallery> filled_gallery();

  // These two take seconds in a large gallery, and so are kept while that stays as it is.
  std::vector<Person> questions();
  LabelChecks label_checks();

  // With the installed model, unless another is named.
  std::shared_ptr<const ExpressionReader> expression_reader(const Path& model);

 private:
  std::shared_ptr<GallerySnapshot> snapshot();  // Of the gallery's present revision.

  // That part of the snapshot. If it lacks it, `make(gallery)` gives it.
  template <class Part, class Make>
  std::shared_ptr<const Part> cached(Lazy<Part> GallerySnapshot::* part, Make make);

  Path path_;
  NetworkOptions options_;
  EmptyGallery empty_;

  // The locks are taken in this order.
  std::recursive_mutex memory_mutex_;
  std::optional<Gallery> in_memory_;

  std::mutex questions_mutex_;
  ReviewQueue questions_;

  std::mutex checks_mutex_;
  LabelChecker checks_;

  std::mutex index_mutex_;
  PeopleIndex index_;

  std::mutex calibrating_mutex_;  // So that threads do not each calibrate.

  std::mutex snapshot_mutex_;
  std::optional<Gallery> watcher_;  // It sees the commits of every other connection.
  std::shared_ptr<GallerySnapshot> snapshot_;

  std::mutex networks_mutex_;
  std::optional<FaceAnalyser> analyser_;
  std::shared_ptr<const Detector> detector_;
  std::shared_ptr<const Encoder> encoder_;
  std::pair<std::string, Index> length_;  // Of the embeddings of the encoder with that fingerprint.
  std::shared_ptr<const ExpressionReader> expressions_;
};

}  // namespace facespan
