#include "facespan/gallery/interchange/album.h"

#include "facespan/face/detect/quarter_turns.h"
#include "facespan/gallery/contents.h"
#include "facespan/gallery/interchange/album_pages.h"
#include "facespan/gallery/interchange/copy_hits.h"
#include "facespan/gallery/store/media.h"
#include "facespan/media/own_mark.h"
#include "facespan/media/photo_batch.h"

namespace facespan {
namespace {

// The longest sides, in pixels.
constexpr int kLargeSide = 2048;
constexpr int kSmallSide = 400;
constexpr int kPortraitSide = 300;

// What is drawn from one photo, or from one frame of a video.
struct AlbumPicture {
  const StoredFace* face = nullptr;
  Found* found = nullptr;
  std::map<Path, Box> parts;  // By their places. An empty box stands for the whole.
  Path file;
  int turns = 0;
  OutputRecord::Origin origin;
};

// A face that a user has named is preferred, as a wrong one would stand for the person.
bool is_lesser_portrait(const Hit* one, const Hit* other) {
  const auto merit = [](const Hit* hit) {
    return std::pair(hit->face.label.name.has_value(), hit->face.face.quality.score);
  };
  return merit(one) < merit(other);
}

Image head_in(const Image& photo, const Box& face) {
  const float side =
      std::min({1.8F * std::max(face.width, face.height), 1.0F * photo.cols, 1.0F * photo.rows});
  const cv::Point2f middle = (face.tl() + face.br()) / 2;
  const cv::Rect square(Box(std::clamp(middle.x - side / 2, 0.0F, photo.cols - side),
                            std::clamp(middle.y - side / 2, 0.0F, photo.rows - side), side, side));
  return photo(square & cv::Rect({}, photo.size()));
}

class AlbumWriter {
 public:
  AlbumWriter(const Gallery& gallery, const Path& folder)
      : gallery_(gallery),
        record_(folder, OutputRecord::Turns::kAlone),
        job_(job_of(gallery, "album")) {
    for (const OutputRecord::File& file :
         record_.earlier([&](const auto& entry) { return entry.origin.job == job_; }))
      earlier_.emplace(file.place, file);
    record_.require_replaceable("index.html", kAlbumStart);
  }

  // It draws what the album lacks. Those of `hits` stay that can then be shown.
  void draw(std::vector<const Hit*>& hits, Found& found, bool as_portraits) {
    std::vector<AlbumPicture> due;
    for (const Hit* hit : hits) {
      const StoredFace& face = hit->face;
      std::map<Path, Box> parts{{large_place(face.media), {}}, {small_place(face.media), {}}};
      if (as_portraits) parts = {{portrait_place(face.id), face.face.box}};
      plan({&face, &found, std::move(parts)}, due);
    }
    Progress progress("Making the album", std::ssize(due));
    for_each_readable(
        std::ssize(due), progress, [&](Index i) { return write(due[i]); },
        [&](Index, const std::vector<Path>& places) { kept_.insert(places.begin(), places.end()); },
        [&](Index i, const std::string& cause) {
          found.not_copied.push_back({due[i].file, cause});
        });
    std::erase_if(hits, [&](const Hit* hit) {
      return !kept_.contains(as_portraits ? portrait_place(hit->face.id)
                                          : small_place(hit->face.media));
    });
  }

  // Returns the files of an earlier album that are stale but must stay.
  std::vector<Skipped> finish(std::span<const AlbumPerson> people) {
    for (const auto& [place, page] : album_pages(people)) {
      record_.require_replaceable(place, kAlbumStart);
      record_.write(place, {job_}, page, {});
      kept_.insert(place);
    }
    std::vector<OutputRecord::File> stale;
    for (const auto& [place, file] : earlier_) {
      if (!kept_.contains(place)) stale.push_back(file);
    }
    std::vector<Skipped> left =
        record_.remove(stale, [](const OutputRecord::Origin&) { return true; });
    record_.finish();
    return left;
  }

 private:
  // What an earlier run has drawn stays, also while its photo is out of reach.
  void plan(AlbumPicture picture, std::vector<AlbumPicture>& due) {
    const StoredFace& face = *picture.face;
    picture.turns = gallery_.media(face.media).turns;
    picture.origin = {job_, static_cast<Digest>(face.media), static_cast<Digest>(picture.turns)};
    std::erase_if(picture.parts, [&](const auto& part) {
      const auto drawn = earlier_.find(part.first);
      if (drawn != earlier_.end() && drawn->second.entry.origin == picture.origin)
        kept_.insert(part.first);
      return kept_.contains(part.first);
    });
    if (picture.parts.empty()) return;
    for (const Path& place : picture.parts | std::views::keys)
      record_.require_replaceable(place, kOwnMark);
    try {
      picture.file = current_file(gallery_, face.paths);
      due.push_back(std::move(picture));
    } catch (const PhotoError& error) {
      picture.found->not_copied.push_back({face.paths.back(), error.cause()});
    }
  }

  std::vector<Path> write(const AlbumPicture& picture) {
    Image image = image_with(*picture.face, picture.file);
    std::vector<Path> places;
    // The large one comes before the small one, which is made from it.
    for (const auto& [place, box] : picture.parts) {
      if (!box.empty()) image = head_in(image, box);
      const int side = !box.empty()                                ? kPortraitSide
                       : place == large_place(picture.face->media) ? kLargeSide
                                                                   : kSmallSide;
      if (std::max(image.cols, image.rows) > side) image = quickly_fitted_within(image, side);
      const Image turned = picture.turns == 0 ? image : quarter_turned(image, picture.turns);
      record_.write(place, picture.origin, with_own_mark(encode_image(turned, ".jpg", 85)),
                    {picture.file});
      places.push_back(place);
    }
    return places;
  }

  const Gallery& gallery_;
  OutputRecord record_;
  Digest job_;
  std::map<Path, OutputRecord::File> earlier_;
  std::set<Path> kept_;
};

// One for each photo or video, the oldest first.
std::vector<const Hit*> in_order_of_time(const Found& found) {
  std::vector<const Hit*> hits;
  std::set<MediaId> seen;
  for (const Hit& hit : found.hits) {
    if (seen.insert(hit.face.media).second) hits.push_back(&hit);
  }
  std::ranges::sort(hits, {}, [](const Hit* hit) {
    return std::tuple(hit->face.taken.empty(), std::string_view(hit->face.taken), hit->face.media);
  });
  return hits;
}

// Each year's, and that of the photos with no date.
std::vector<const Hit*> portraits_among(std::span<const Hit* const> hits) {
  std::vector<const Hit*> portraits;
  for (const Hit* hit : hits) {
    if (portraits.empty() ||
        portraits.back()->face.taken.substr(0, 4) != hit->face.taken.substr(0, 4)) {
      portraits.push_back(hit);
    } else {
      portraits.back() = std::max(portraits.back(), hit, is_lesser_portrait);
    }
  }
  return portraits;
}

AlbumPerson::Photo album_photo(const Hit* hit) {
  return {hit->face.media, hit->face.taken, hit->face.span.has_value()};
}

}  // namespace

void write_album(const Gallery& gallery, const Path& folder,
                 std::span<const std::pair<Person, Found*>> people) {
  AlbumWriter writer(gallery, folder);
  std::vector<AlbumPerson> shown;
  for (const auto& [person, found] : people) {
    std::vector<const Hit*> hits = in_order_of_time(*found);
    writer.draw(hits, *found, false);
    std::vector<const Hit*> portraits = portraits_among(hits);
    writer.draw(portraits, *found, true);
    if (portraits.empty()) continue;
    AlbumPerson& one = shown.emplace_back(person.name, person.born,
                                          std::ranges::max(portraits, is_lesser_portrait)->face.id);
    std::ranges::transform(hits, std::back_inserter(one.photos), album_photo);
    for (const Hit* hit : portraits) {
      if (!hit->face.taken.empty()) one.portraits.push_back({hit->face.id, album_photo(hit)});
    }
  }
  const std::vector<Skipped> left = writer.finish(shown);
  if (!people.empty())
    std::ranges::copy(left, std::back_inserter(people.front().second->not_copied));
}

}  // namespace facespan
