#include "face_set.h"

#include <map>
#include <ranges>

#include "facespan/core/random.h"
#include "facespan/face/describe/align.h"
#include "facespan/face/describe/face_picture.h"
#include "facespan/face/describe/quality.h"
#include "facespan/gallery/search/clustering.h"
#include "facespan/gallery/search/linkage.h"
#include "facespan/media/photo_batch.h"

namespace facespan {
namespace {

constexpr int kOthers = 20;

// Each person's rows in random order, with the usable ones first; and first the people who have
// `enrolled` of those, and if possible one more.
std::vector<std::vector<Index>> shuffled_people(const FaceSet& set, int enrolled, Random& random) {
  const auto is_usable = [&](Index row) { return !is_too_poor(set.faces[row]); };
  std::vector<std::vector<Index>> people = set.all.rows_by_person();
  std::ranges::shuffle(people, random);
  for (std::vector<Index>& rows : people) {
    std::ranges::shuffle(rows, random);
    std::iter_swap(rows.begin(), std::min(std::ranges::find_if(rows, is_usable), rows.end() - 1));
  }
  std::ranges::stable_partition(people,
                                [&](const auto& rows) { return std::ssize(rows) > enrolled; });
  std::ranges::stable_partition(people, [&](const auto& rows) { return is_usable(rows.front()); });
  return people;
}

void enrol(const FaceSet& set, std::span<const std::vector<Index>> people, int each,
           std::vector<Vector>& embeddings, std::vector<int>& owners) {
  for (const std::vector<Index>& rows : people) {
    const int person = owners.empty() ? 0 : owners.back() + 1;
    const std::size_t before = embeddings.size();
    for (const Index row : rows | std::views::take(each)) {
      if (!is_too_poor(set.faces[row])) embeddings.emplace_back(set.all.embeddings.row(row));
    }
    if (embeddings.size() == before)
      embeddings.emplace_back(Vector::Zero(set.all.embeddings.cols()));
    owners.resize(embeddings.size(), person);
  }
}

}  // namespace

FaceSet FaceSet::of(const FaceAnalyser& analyser, std::span<const LabelledPhoto> photos,
                    const Degradation& degrade) {
  FaceSet set{.faces = std::vector(photos.size(), Face{.quality = {0}})};
  std::map<std::string, int> numbers;
  for (const LabelledPhoto& photo : photos) {
    set.all.people.push_back(numbers.try_emplace(photo.label, numbers.size()).first->second);
    set.paths.push_back(photo.path);
  }
  const Image blank(kCropSide, kCropSide, CV_8UC3, cv::Scalar::all(128));
  const Index length = analyser.encoder().embed(blank, face_of_crop(blank.size())).size();
  set.all.embeddings.setZero(std::ssize(photos), length);
  for_each_photo(
      set.paths, "Embedding",
      [&](Index, const Image& photo) {
        return analyser.read_main_face(degrade ? degrade(photo) : photo);
      },
      [&](Index i, const std::optional<EmbeddedFace>& found) {
        if (!found) return;
        set.all.embeddings.row(i) = found->embedding;
        set.faces[i] = found->face;
      },
      [](const Skipped& skipped) { throw PhotoError(skipped.path, skipped.cause); });
  return set;
}

std::string Share::text(int digits) const {
  return count == 0 ? "" : fmt::format("{:.{}f}", 100.0 * hits / count, digits);
}

bool verified(const FaceSet& set, const MatchRule& rule, Index first, Index second) {
  return !is_too_poor(set.faces[first]) && !is_too_poor(set.faces[second]) &&
         rule.matches(set.all.embeddings.row(first), set.all.embeddings.row(second));
}

Rates verification(const FaceSet& set, const Calibration& calibration, Index first, Index step) {
  const auto rule = MatchRule::for_pairs(calibration, kUsualPairRate);
  Rates rates;
  for (Index i = first; i < std::ssize(set.faces); i += step) {
    for (Index j = first; j < i; j += step) {
      if (!set.has_face(i) || !set.has_face(j)) continue;
      const bool same = set.all.people[i] == set.all.people[j];
      (same ? rates.known : rates.strangers).add(verified(set, rule, i, j));
    }
  }
  return rates;
}

Rates identification(const FaceSet& set, const Calibration& calibration,
                     const Galleries& galleries) {
  const FaceSet& probes = galleries.probes ? *galleries.probes : set;
  Rates rates;
  Random random = random_stream(1, galleries.people);
  // A small set gives few trials in each.
  const Index draws = std::clamp<Index>(100'000 / std::ssize(set.all.rows_by_person()), 200, 2000);
  for (Index draw = 0; draw < draws; ++draw) {
    const auto people = shuffled_people(set, galleries.photos_each, random);
    if (std::ssize(people) < galleries.people + 4) break;
    std::vector<Vector> embeddings;
    std::vector<int> owners;
    enrol(set, std::span(people).first(galleries.people), galleries.photos_each, embeddings,
          owners);
    if (galleries.others) {
      const auto others = shuffled_people(*galleries.others, 1, random);
      enrol(*galleries.others, std::span(others).first(kOthers), 1, embeddings, owners);
    }
    const auto known = KnownPeople::of({stacked(embeddings), owners});
    const Matcher matcher = Matcher::for_naming(known, calibration, kUsualNamingRate);
    for (int person = 0; person < std::ssize(people); ++person) {
      const bool is_known = person < galleries.people;
      const Index place = is_known ? galleries.photos_each : 0;
      if (place >= std::ssize(people[person])) continue;
      const Index row = people[person][place];
      const Match match =
          matcher.match({{probes.faces[row]}, probes.all.embeddings.row(row)}).front();
      if (is_known) {
        rates.known.add(!match.unknown && match.nearest.front().person == person);
      } else if (probes.has_face(row)) {
        rates.strangers.add(!match.unknown);
      }
    }
  }
  return rates;
}

std::pair<Share, Share> clustering(const FaceSet& set, const Calibration& calibration) {
  std::vector<LinkageFace> faces;
  faces.reserve(set.faces.size());
  for (const Face& face : set.faces) faces.push_back({face.quality.score, std::ssize(faces)});
  const std::vector<int> groups =
      link_faces(set.all.embeddings, faces, MatchRule::for_pairs(calibration, kUsualClusterRate));
  Share precision;
  Share recall;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const bool same = set.all.people[i] == set.all.people[j];
      if (groups[i] == groups[j]) precision.add(same);
      if (same) recall.add(groups[i] == groups[j]);
    }
  }
  return {precision, recall};
}

}  // namespace facespan
