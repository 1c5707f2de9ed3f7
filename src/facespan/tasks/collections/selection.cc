#include "facespan/tasks/collections/selection.h"

#include <chrono>
#include <regex>

#include "facespan/core/advice.h"
#include "facespan/gallery/contents.h"
#include "facespan/gallery/search/best_copies.h"
#include "facespan/gallery/store/files.h"

namespace facespan {
namespace {

void check_date(const std::string& option, const std::string& text) {
  if (text.empty()) return;
  static const std::regex pattern(R"((\d{4})(?:-(\d\d)(?:-(\d\d))?)?)");
  std::smatch parts;
  const auto number = [&](int i) { return parts[i].matched ? std::stoi(parts[i]) : 1; };
  if (std::regex_match(text, parts, pattern) &&
      (std::chrono::year(number(1)) / number(2) / number(3)).ok()) {
    return;
  }
  throw InputError("{} takes a date such as 2019, 2019-07 or 2019-07-14, not '{}'",
                   option_text(option), text);
}

Path folder_of(const MediaFilter& filter) {
  return filter.folder.empty() ? "/" : root_of(filter.folder);
}

std::unordered_set<MediaId> media_showing(Engine& engine, const std::string& name,
                                          std::optional<double> rate) {
  return engine.searching([&](const GallerySearch& search) {
    const Gallery& gallery = search.gallery;
    std::unordered_set<MediaId> media;
    if (search.people.number_of(gallery.person(name).name)) {
      for (const Hit& hit : search.find_person(name, rate).hits) media.insert(hit.face.media);
    } else {
      for (const StoredFace& face : gallery.faces(gallery.faces_of(name))) media.insert(face.media);
    }
    return media;
  });
}

}  // namespace

SelectedMedia select_media(Engine& engine, const MediaFilter& filter, MediaOrder order,
                           std::optional<double> rate) {
  check_date("from", filter.from);
  check_date("to", filter.to);
  if (!filter.to.empty() && filter.from.substr(0, filter.to.size()) > filter.to)
    throw InputError("{} comes after {}", filter.from, filter.to);
  const std::shared_ptr<Gallery> open = engine.gallery();
  if (!filter.folder.empty() && !has_files_at_or_below(*open, folder_of(filter)))
    throw InputError("nothing in {} has been scanned", filter.folder);

  SelectedMedia selected{list_media(*open, folder_of(filter), filter.from, filter.to, order)};
  if (!filter.from.empty() || !filter.to.empty())
    selected.undated = undated_media(*open, folder_of(filter));
  for (const bool is_wanted : {true, false}) {
    for (const std::string& name : is_wanted ? filter.with : filter.without) {
      const std::unordered_set<MediaId> showing = media_showing(engine, name, rate);
      for (std::vector<MediaId>* media : {&selected.media, &selected.undated})
        std::erase_if(*media, [&](MediaId id) { return showing.contains(id) != is_wanted; });
    }
  }
  return selected;
}

Selection::Selection(Engine& engine, const FindOptions& options)
    : gallery_(engine.filled_gallery()),
      calibration_(engine.calibration()),
      folder_(folder_of(options.filter)),
      best_(options.best) {
  if (best_ && *best_ < 1) throw InputError("{} must be 1 or more", option_text("best"));
  if (options.filter == MediaFilter()) return;
  const auto [media, undated] =
      select_media(engine, options.filter, MediaOrder::kByPath, options.false_match_rate);
  media_.emplace(media.begin(), media.end());
  undated_.insert(undated.begin(), undated.end());
  const std::vector<MediaId> in_range = list_media(*engine.gallery(), folder_, options.filter.from,
                                                   options.filter.to, MediaOrder::kByPath);
  in_range_.insert(in_range.begin(), in_range.end());
}

std::set<MediaId> Selection::narrow(Found& found) const {
  std::vector<Hit>& hits = found.hits;
  std::set<MediaId> elsewhere;
  for (const Hit& hit : hits) {
    if (media_ && !in_range_.contains(hit.face.media)) elsewhere.insert(hit.face.media);
  }

  std::erase_if(hits, [&](const Hit& hit) { return media_ && !media_->contains(hit.face.media); });
  for (Hit& hit : hits)
    std::erase_if(hit.face.paths, [&](const Path& path) { return !lies_within(path, folder_); });
  std::erase_if(hits, [](const Hit& hit) { return hit.face.paths.empty(); });
  keep_best_copies(*gallery_, *calibration_, hits);
  if (!best_) return elsewhere;
  std::ranges::stable_sort(hits, std::greater(),
                           [](const Hit& hit) { return hit.face.face.quality.score; });
  std::unordered_set<MediaId> seen;
  std::erase_if(hits, [&](const Hit& hit) { return !seen.insert(hit.face.media).second; });
  hits.resize(std::min<std::size_t>(hits.size(), *best_));
  return elsewhere;
}

std::set<MediaId> Selection::undated_among(std::set<MediaId> media) const {
  std::erase_if(media, [&](MediaId id) { return !undated_.contains(id); });
  return media;
}

}  // namespace facespan
