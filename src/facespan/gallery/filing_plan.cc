#include "facespan/gallery/filing_plan.h"

#include <cerrno>
#include <map>
#include <ranges>
#include <set>

#include "facespan/core/hash.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/media/image_file.h"

namespace facespan {
namespace {

using Lookup = std::multimap<std::string, const FiledPhoto*>;

auto under(const Lookup& lookup, const std::string& key) {
  const auto [first, last] = lookup.equal_range(key);
  return std::ranges::subrange(first, last) | std::views::values;
}

bool same_person(const FiledPhoto& a, const FiledPhoto& b) {
  return fold_case(a.person) == fold_case(b.person);
}

class Planner {
 public:
  explicit Planner(const Gallery& gallery) : stored_(filed_photos(gallery)) {
    for (const FiledPhoto& photo : stored_) {
      by_path_.emplace(photo.file.path, &photo);
      by_hash_.emplace(photo.sha256, &photo);
    }
  }

  FiledPhoto identify(const LabelledPhoto& given) const {
    check_photo_file(given.path);
    FiledPhoto photo{.person = clean_name(given.label), .file = FileStamp::of(given.path)};
    for (const FiledPhoto* stored : under(by_path_, photo.file.path)) {
      if (stored->file == photo.file) photo.sha256 = stored->sha256;
    }
    if (photo.sha256.empty()) photo.sha256 = sha256_of_file(given.path);
    return photo;
  }

  // `wanted` holds the person and hash of every photo of this enrolment.
  void settle(Filing& filing, const std::set<std::pair<std::string, std::string>>& wanted,
              bool replace_changed) const {
    const FiledPhoto& photo = filing.photo;
    const auto unwanted = [&](const FiledPhoto& stored) {
      return !wanted.contains({fold_case(stored.person), stored.sha256});
    };
    const auto copies = under(by_hash_, photo.sha256);
    const bool is_elsewhere_too = std::ranges::any_of(copies, [&](const FiledPhoto* stored) {
      std::error_code unreachable;
      return stored->file.path != photo.file.path &&
             std::filesystem::exists(stored->file.path, unreachable);
    });
    for (const FiledPhoto* stored : copies) {
      if (stored->person.empty() || same_person(*stored, photo)) {
        filing.photo.media = stored->media;
        if (filing.state == Filing::State::kKnown) continue;
        filing.state = stored->file == photo.file ? Filing::State::kKnown : Filing::State::kMoved;
      } else if (stored->content.face_count <= 1 && unwanted(*stored) && !is_elsewhere_too) {
        filing.outdates.push_back(
            stored->stored_face);  // Its one face has been given another name.
      }
    }
    for (const FiledPhoto* stored : under(by_path_, photo.file.path)) {
      if (replace_changed && same_person(*stored, photo) && unwanted(*stored)) {
        filing.outdates.push_back(stored->stored_face);
      }
    }
  }

 private:
  std::vector<FiledPhoto> stored_;
  Lookup by_path_;
  Lookup by_hash_;
};

}  // namespace

std::vector<Filing> plan_filings(const Gallery& gallery, std::span<const LabelledPhoto> photos,
                                 bool replace_changed, std::vector<Skipped>& skipped) {
  const Planner planner(gallery);
  std::vector<Filing> filings(photos.size());
  std::vector<std::string> causes(photos.size());
  Progress progress("Looking for new photos", std::ssize(photos));
  parallel_for(std::ssize(photos), [&](Index i) {
    try {
      filings[i] = {.given = photos[i], .photo = planner.identify(photos[i])};
    } catch (const PhotoError& error) {
      causes[i] = error.cause();
    }
    progress.advance();
  });
  for (std::size_t i = 0; i < photos.size(); ++i) {
    if (!causes[i].empty()) skipped.push_back({photos[i].path, causes[i]});
  }
  std::erase_if(filings, [](const Filing& filing) { return filing.photo.sha256.empty(); });

  std::set<std::pair<std::string, std::string>> wanted;
  std::map<std::string, std::string> spellings;  // The first of each name.
  for (Filing& filing : filings) {
    const std::string key = fold_case(filing.photo.person);
    filing.photo.person = spellings.try_emplace(key, filing.photo.person).first->second;
    if (!wanted.emplace(key, filing.photo.sha256).second) filing.state = Filing::State::kCopy;
  }
  for (Filing& filing : filings) {
    if (filing.state != Filing::State::kCopy) planner.settle(filing, wanted, replace_changed);
  }
  std::ranges::stable_sort(filings, natural_less, [](const Filing& filing) -> std::string_view {
    return filing.photo.person;
  });
  return filings;
}

}  // namespace facespan
