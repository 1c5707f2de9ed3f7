#include "facespan/gallery/enrolled_people.h"

#include <unordered_map>

#include "facespan/face/quality.h"
#include "facespan/gallery/records.h"

namespace facespan {
namespace {

// The latest of a person's. Whoever is often with them, as a sibling is, will be among these.
constexpr std::size_t kMostCompanions = 16;

// Each named face with each other face that is seen at once. A face that was enrolled under two
// names has two rows in one place.
constexpr const char* kFacesSeenAtOnce = R"(
  SELECT own.name_key, other.name_key, other.id
  FROM faces AS own JOIN faces AS other USING (media)
  WHERE own.name_key IS NOT NULL AND other.name_key IS NOT own.name_key
    AND (other.name_key IS NOT NULL OR (other.state != ? AND other.quality >= ?))
    AND (own.time IS NULL OR (own.start < other.end AND other.start < own.end))
    AND abs(own.x - other.x) + abs(own.y - other.y) > own.width / 2)";

using Numbers = std::unordered_map<std::string, int>;

void add_company(const Gallery& gallery, const Numbers& numbers, KnownPeople& known) {
  std::vector<std::set<FaceId>> companions(numbers.size());
  for (Sql query(gallery, kFacesSeenAtOnce, FaceState::kNotAFace, kLeastQuality);
       query.executeStep();) {
    const auto own = numbers.find(query.text(0));
    if (own == numbers.end()) continue;
    if (query.isColumnNull(1)) {
      std::set<FaceId>& latest = companions[own->second];
      latest.insert(query.integer(2));
      if (latest.size() > kMostCompanions) latest.erase(latest.begin());
    } else if (const auto other = numbers.find(query.text(1)); other != numbers.end()) {
      known.seen_together.emplace(own->second, other->second);
      known.seen_together.emplace(other->second, own->second);
    }
  }
  for (const std::set<FaceId>& ids : companions) {
    const Matrix faces =
        ids.empty() ? Matrix() : embeddings_of(gallery, std::vector(ids.begin(), ids.end()));
    known.companions.push_back(faces.size() > 0 ? faces : Matrix());
  }
}

}  // namespace

EnrolledPeople EnrolledPeople::of(const Gallery& gallery) {
  const Snapshot snapshot(gallery);
  EnrolledPeople people;
  Numbers numbers;
  // In double precision, so that the order in which the faces came does not show.
  std::vector<Eigen::RowVectorXd> sums;
  std::vector<double> counts;
  for (Sql query(gallery,
                 "SELECT name_key, name, vector FROM faces JOIN " + kEmbeddings +
                     " ON face = id WHERE name_key IS NOT NULL AND quality >= ? ORDER BY name_key",
                 kLeastQuality);
       query.executeStep();) {
    const auto embedding = query.floats(2);
    if (!sums.empty()) check_embedding_length(gallery, embedding.size(), sums.front().size());
    if (numbers.try_emplace(query.text(0), numbers.size()).second) {
      people.names.push_back(query.text(1));
      sums.emplace_back(Eigen::RowVectorXd::Zero(embedding.size()));
      counts.push_back(0);
    }
    sums.back() += embedding.cast<double>();
    ++counts.back();
  }
  people.known.templates.resize(std::ssize(sums), sums.empty() ? 0 : sums.front().size());
  for (Index i = 0; i < std::ssize(sums); ++i) {
    people.known.templates.row(i) = template_of((sums[i] / counts[i]).cast<float>());
  }
  add_company(gallery, numbers, people.known);
  return people;
}

std::optional<int> EnrolledPeople::number_of(const std::string& name) const {
  const std::string key = name_key(name);
  const auto place = std::ranges::lower_bound(names, key, {}, name_key);
  if (place == names.end() || name_key(*place) != key) return std::nullopt;
  return static_cast<int>(place - names.begin());
}

}  // namespace facespan
