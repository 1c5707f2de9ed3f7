#include "facespan/gallery/search/enrolled_people.h"

#include <map>
#include <unordered_map>

#include "facespan/gallery/store/embeddings.h"

namespace facespan {
namespace {

// The latest of a person's. Whoever is often with them, as a sibling is, will be among these.
constexpr std::size_t kMostCompanions = 16;

using Numbers = std::unordered_map<std::string, int>;

void add_company(const Gallery& gallery, const Numbers& numbers, KnownPeople& known) {
  std::vector<std::set<FaceId>> companions(numbers.size());
  for_each_companion(gallery, [&](const std::string& key,
                                  const std::optional<std::string>& other_key, FaceId other_face) {
    const auto own = numbers.find(key);
    if (own == numbers.end()) return;
    if (!other_key) {
      std::set<FaceId>& latest = companions[own->second];
      latest.insert(other_face);
      if (latest.size() > kMostCompanions) latest.erase(latest.begin());
    } else if (const auto other = numbers.find(*other_key); other != numbers.end()) {
      known.seen_together.emplace(own->second, other->second);
      known.seen_together.emplace(other->second, own->second);
    }
  });
  // All at once and in order, as the file is then read from start to end.
  std::set<FaceId> wanted;
  for (const std::set<FaceId>& ids : companions) wanted.insert(ids.begin(), ids.end());
  const std::vector<FaceId> all(wanted.begin(), wanted.end());
  const Matrix embeddings = embeddings_of(gallery, all);
  for (const std::set<FaceId>& ids : companions) {
    std::vector<Index> rows;
    rows.reserve(ids.size());
    for (const FaceId id : ids) rows.push_back(std::ranges::lower_bound(all, id) - all.begin());
    const Matrix faces = embeddings(rows, Eigen::placeholders::all);
    known.companions.push_back(faces.size() > 0 ? faces : Matrix());
  }
}

}  // namespace

EnrolledPeople EnrolledPeople::of(const Gallery& gallery) {
  const Snapshot snapshot(gallery);
  // In double precision, so that the order in which the faces came does not show.
  struct Sum {
    std::string name;
    Eigen::RowVectorXd total;
    double count = 0;
  };
  std::map<std::string, Sum> sums;
  for_each_named_embedding(
      gallery, [&](const std::string& key, const std::string& name, VectorView embedding) {
        Sum& sum = sums[key];
        if (sum.count == 0) sum = {name, Eigen::RowVectorXd::Zero(embedding.size())};
        sum.total += embedding.cast<double>();
        ++sum.count;
      });

  EnrolledPeople people;
  Numbers numbers;
  people.known.templates.resize(std::ssize(sums),
                                sums.empty() ? 0 : sums.begin()->second.total.size());
  for (const auto& [key, sum] : sums) {
    const auto number = static_cast<int>(people.names.size());
    numbers[key] = number;
    people.names.push_back(sum.name);
    people.known.templates.row(number) = template_of((sum.total / sum.count).cast<float>());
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
