#include "facespan/gallery/search/enrolled_people.h"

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
  for_each_named_embedding(
      gallery, [&](const std::string& key, const std::string& name, VectorView embedding) {
        if (numbers.try_emplace(key, numbers.size()).second) {
          people.names.push_back(name);
          sums.emplace_back(Eigen::RowVectorXd::Zero(embedding.size()));
          counts.push_back(0);
        }
        sums.back() += embedding.cast<double>();
        ++counts.back();
      });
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
