// The tasks that propose labels.

#include "facespan/gallery/labels/editing.h"
#include "facespan/gallery/search/clustering.h"
#include "facespan/gallery/store/clusters.h"
#include "facespan/tasks/collections/sheets.h"
#include "facespan/tasks/engine.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {

std::vector<Cluster> Recognizer::cluster(const ClusterOptions& options) {
  validate_false_match_rate(options.false_match_rate);
  const std::shared_ptr<Gallery> open = engine_->filled_gallery();
  check_sheet_path(options.sheet, *open);
  facespan::cluster(*open, *engine_->calibration(), options.false_match_rate);
  const Snapshot snapshot(*open);
  std::vector<Cluster> found = clusters(*open);
  if (!options.sheet.empty()) write_image(options.sheet, clusters_sheet(*open, found));
  return found;
}

std::vector<std::optional<std::string>> Recognizer::likely_names(std::span<const Cluster> clusters,
                                                                 FaceState state) {
  if (engine_->people()->names.empty())
    return std::vector<std::optional<std::string>>(clusters.size());
  return engine_->searching([&](const GallerySearch& search) {
    std::vector<std::vector<FaceId>> groups;
    groups.reserve(clusters.size());
    for (const Cluster& cluster : clusters)
      groups.push_back(members_of(search.gallery, cluster.id, state));
    return search.likely_names(groups);
  });
}

Found Recognizer::suggestions(const std::string& name) {
  return engine_->searching(
      [&](const GallerySearch& search) { return search.next_questions(name); });
}

std::vector<Person> Recognizer::questions() { return engine_->questions(); }

Edit Recognizer::accept(const std::optional<std::string>& name) {
  const std::shared_ptr<Gallery> open = gallery();
  const std::map<std::string, Found> sure = engine_->searching([&](const GallerySearch& search) {
    if (!name) return search.suggest_for_everyone(kUsualPairRate);
    return std::map<std::string, Found>{
        {search.gallery.person(*name).name, search.suggest(*name, kUsualPairRate)}};
  });
  std::map<FaceId, std::string> names;
  std::vector<FaceId> faces;
  for (const auto& [person, found] : sure) {
    for (const Hit& hit : found.hits) {
      names[hit.face.id] = person;
      faces.push_back(hit.face.id);
    }
  }
  return edit_labels(*open, {"accept", name}, faces, [&](FaceId face, Label& label) {
    // A user may have been quicker.
    if (!label.name && label.state == FaceState::kShown && !label.refuses(names[face]))
      give_name(label, names[face]);
  });
}

LabelChecks Recognizer::check_labels() { return engine_->label_checks(); }

}  // namespace facespan
