#include "facespan/gallery/search/linkage.h"

#include <numeric>
#include <queue>
#include <unordered_set>

#include "facespan/face/describe/quality.h"
#include "facespan/gallery/search/neighbours.h"

namespace facespan {
namespace {

constexpr int kNeighbours = 10;

using Crowds = std::unordered_map<int, std::vector<int>>;

// The mean similarity between two groups is the dot product of their mean embeddings, so a mean is
// all that a group needs. It is kept in the row of the group's root.
class Groups {
 public:
  Groups(Matrix embeddings, std::span<const LinkageFace> faces, const MatchRule& rule)
      : means_(std::move(embeddings)),
        faces_(faces),
        rule_(rule),
        parents_(faces.size()),
        sizes_(faces.size(), 1),
        next_member_(faces.size(), -1),
        last_joined_(faces.size(), -1),
        joined_before_(faces.size(), -1) {
    std::iota(parents_.begin(), parents_.end(), 0);
    restore();
  }

  // The smaller group always goes under the larger, so the way up is short.
  int root(int face) const {
    while (parents_[face] != face) face = parents_[face];
    return face;
  }

  // Each once, in order.
  std::vector<int> roots_of(std::vector<int> faces) const {
    for (int& face : faces) face = root(face);
    std::ranges::sort(faces);
    faces.erase(std::ranges::unique(faces).begin(), faces.end());
    return faces;
  }

  // From each of the groups `asking` to its nearest among `among`.
  std::vector<Link> links(const std::vector<int>& among, const std::vector<int>& asking) const {
    return nearest_links(means_, among, asking, kNeighbours, rule_.least_threshold());
  }

  // For each of the groups `asking`, the others that lie nearest, if any are near.
  Crowds crowds(const std::vector<int>& among, const std::vector<int>& asking) const {
    Crowds found;
    for (const Link& link :
         nearest_links(means_, among, asking, Calibration::kNeighbours, rule_.least_crowding()))
      found[link.first].push_back(link.second);
    return found;
  }

  float similarity(int first, int second) const {
    return means_.row(first).dot(means_.row(second));
  }

  bool match(int first, int second) const {
    return rule_.matches(means_.row(first), means_.row(second));
  }

  bool match_in_crowd(int group, int face, const std::vector<int>& crowd, Index all) const {
    return rule_.matches_in_crowd(means_.row(group), means_.row(face),
                                  means_(crowd, Eigen::placeholders::all), all);
  }

  // Whether the last join that made the group holds in its crowd, which is a part of `all` groups.
  bool stands_out(int group, const std::vector<int>& crowd, Index all) const {
    const int last = last_joined_[group];
    return rule_.matches_in_crowd(mean_without(group, last), means_.row(last),
                                  means_(crowd, Eigen::placeholders::all), all);
  }

  // Whether it has more faces than the part of its crowd that comes halfway to matching it.
  bool outnumbers(int group, const std::vector<int>& crowd) const {
    const float halfway = std::midpoint(rule_.least_crowding(), rule_.least_threshold());
    int near = 0;
    for (const int other : crowd) near += similarity(group, other) > halfway ? sizes_[other] : 0;
    return sizes_[group] > near;
  }

  // A collage or a mirror can show one person twice, so a few shared photos are let pass.
  bool seen_together(int larger, int smaller) {
    const Photos& many = photos_of(larger);
    const Photos& few = photos_of(smaller);
    const auto shared =
        std::ranges::count_if(few, [&](auto photo) { return many.contains(photo); });
    return 4 * shared > std::ssize(few);
  }

  void join(int larger, int smaller) {
    average(larger, smaller);
    attach(larger, smaller);
    joined_before_[smaller] = std::exchange(last_joined_[larger], smaller);
  }

  // Undoes the last join, and returns the group that this sets free.
  int split(int group) {
    const int last = last_joined_[group];
    means_.row(group) = mean_without(group, last);
    sizes_[group] -= sizes_[last];
    last_joined_[group] = joined_before_[last];
    photos_.erase(group);
    return parents_[last] = last;
  }

  bool was_joined(int group) const { return last_joined_[group] >= 0; }

  // Without letting it move the group's mean.
  void attach(int group, int other) {
    photos_of(group).merge(photos_of(other));
    photos_.erase(other);
    parents_[other] = group;
  }

  std::size_t face_count() const { return faces_.size(); }
  int size(int group) const { return sizes_[group]; }

 private:
  using Photos = std::unordered_set<std::int64_t>;

  void average(int larger, int smaller) {
    const float share = 1.0F * sizes_[smaller] / (sizes_[larger] + sizes_[smaller]);
    means_.row(larger) += share * (means_.row(smaller) - means_.row(larger));
    sizes_[larger] += sizes_[smaller];
  }

  Vector mean_without(int group, int part) const {
    const float odds = 1.0F * sizes_[part] / (sizes_[group] - sizes_[part]);
    return means_.row(group) + odds * (means_.row(group) - means_.row(part));
  }

  // Each earlier group, under the first of its clear faces.
  void restore() {
    std::vector<int> roots(faces_.size(), -1);
    for (const bool clear : {true, false}) {
      for (int face = 0; face < std::ssize(faces_); ++face) {
        if (faces_[face].first < 0 || (faces_[face].quality >= kClearEnough) != clear) continue;
        int& group = roots[faces_[face].first];
        if (group < 0) {
          if (clear) group = face;
          continue;
        }
        if (clear) average(group, face);
        parents_[face] = group;
        next_member_[face] = std::exchange(next_member_[group], face);
      }
    }
  }

  Photos& photos_of(int group) {
    const auto [known, is_new] = photos_.try_emplace(group);
    if (is_new) add_photos(group, known->second);
    return known->second;
  }

  void add_photos(int group, Photos& photos) const {
    for (int face = group; face >= 0; face = next_member_[face]) photos.insert(faces_[face].photo);
    for (int part = last_joined_[group]; part >= 0; part = joined_before_[part])
      add_photos(part, photos);
  }

  Matrix means_;
  std::span<const LinkageFace> faces_;
  const MatchRule& rule_;
  std::vector<int> parents_;
  std::vector<int> sizes_;
  std::vector<int> next_member_;    // Of an earlier group. Few of those are asked for their photos.
  std::vector<int> last_joined_;    // The group that joined each one last, or -1.
  std::vector<int> joined_before_;  // For one that has joined another, the one that did before it.
  std::unordered_map<int, Photos> photos_;
};

// Joins along the links, the most alike first. Returns the groups that grew.
std::vector<int> join_along(Groups& groups, std::vector<Link> links) {
  constexpr float kSlack = 1e-4F;
  for (Link& link : links) {
    if (link.first < link.second) std::swap(link.first, link.second);
  }
  std::ranges::sort(links);  // Far quicker than taking them all through the heap.
  links.erase(std::ranges::unique(links).begin(), links.end());  // Most were found from both ends.
  std::priority_queue<Link> put_back;
  // Most links of a face lead into one group, and one of them in the heap is enough.
  std::vector<int> waits_for(groups.face_count(), -1);
  std::vector<int> grown;
  while (!links.empty() || !put_back.empty()) {
    const bool is_fresh = put_back.empty() || (!links.empty() && links.back() > put_back.top());
    const Link link = is_fresh ? links.back() : put_back.top();
    is_fresh ? links.pop_back() : put_back.pop();
    if (!is_fresh) waits_for[link.second] = -1;
    int larger = groups.root(link.first);
    int smaller = groups.root(link.second);
    if (larger == smaller) continue;
    if (groups.size(larger) < groups.size(smaller)) std::swap(larger, smaller);
    const float now = groups.similarity(larger, smaller);
    if (now < link.similarity - kSlack) {
      // The groups have changed, so it waits its turn again.
      if (std::exchange(waits_for[smaller], larger) != larger)
        put_back.push({now, larger, smaller});
    } else if (groups.match(larger, smaller) && !groups.seen_together(larger, smaller)) {
      groups.join(larger, smaller);
      grown.push_back(larger);
    }
  }
  return groups.roots_of(std::move(grown));
}

// Faces of a kind that the cohort lacks are all alike, so they join by chance, and such groups lie
// in a crowd of others. Joins are undone, the latest first, until each group stands out from those
// around it. What is set free crowds the rest in turn. `all` gains the new groups.
//
// A group that chance made is a small part of its kind. One that outnumbers its crowd is a person,
// whose parts do not crowd each other, or each photo that is set free would loosen the next.
void split_crowded(Groups& groups, std::vector<int>& all) {
  constexpr int kNobody = -1;
  std::vector<int> person_of(groups.face_count(), kNobody);
  Crowds settled;
  bool is_first_round = true;
  for (std::vector<int> asking = all;; is_first_round = false) {
    std::erase_if(asking, [&](int group) { return !groups.was_joined(group); });
    if (asking.empty()) return;
    Crowds crowds = groups.crowds(all, asking);
    std::vector<int> loose;
    for (const int group : asking) {
      std::vector<int>& crowd = crowds[group];
      if (is_first_round && groups.outnumbers(group, crowd)) person_of[group] = group;
      if (person_of[group] != kNobody)
        std::erase_if(crowd, [&](int other) { return person_of[other] == person_of[group]; });
      if (groups.stands_out(group, crowd, std::ssize(all))) {
        settled[group] = std::move(crowd);
      } else {
        loose.push_back(group);
      }
    }
    asking = loose;
    for (const int group : loose) {
      const int part = groups.split(group);
      person_of[part] = person_of[group];
      all.push_back(part);
      asking.push_back(part);
    }
    std::erase_if(settled, [&](const auto& one) {
      const bool is_touched = std::ranges::any_of(
          one.second, [&](int other) { return std::ranges::binary_search(loose, other); });
      if (is_touched) asking.push_back(one.first);
      return is_touched;
    });
    std::ranges::sort(asking);
  }
}

}  // namespace

std::vector<int> link_faces(Matrix embeddings, std::span<const LinkageFace> faces,
                            const MatchRule& rule) {
  const int count = static_cast<int>(faces.size());
  Groups groups(std::move(embeddings), faces, rule);
  std::vector<int> clear;
  std::vector<int> new_clear;
  std::vector<int> old_unclear;
  std::vector<int> new_unclear;
  for (int face = 0; face < count; ++face) {
    const float quality = faces[face].quality;
    const bool is_new = faces[face].first < 0;
    if (quality < kLeastQuality || groups.root(face) != face) continue;
    (quality >= kClearEnough ? clear : is_new ? new_unclear : old_unclear).push_back(face);
    if (quality >= kClearEnough && is_new) new_clear.push_back(face);
  }

  // A burst of photos fills each other's lists of neighbours, so the groups that grew ask again.
  for (std::vector<int> asking = new_clear; !asking.empty();) {
    asking = join_along(groups, groups.links(clear, asking));
    std::erase_if(clear, [&](int group) { return groups.root(group) != group; });
  }

  split_crowded(groups, clear);

  std::vector<Link> offers = groups.links(clear, new_unclear);
  std::ranges::copy(groups.links(groups.roots_of(new_clear), old_unclear),
                    std::back_inserter(offers));
  std::ranges::sort(offers, std::greater());
  std::erase_if(offers, [&](const Link& link) { return !groups.match(link.second, link.first); });
  std::vector<int> sought(offers.size());
  std::ranges::transform(offers, sought.begin(), &Link::second);
  Crowds crowds = groups.crowds(clear, groups.roots_of(std::move(sought)));
  for (const auto& [similarity, face, group] : offers) {
    if (groups.root(face) == face &&
        groups.match_in_crowd(group, face, crowds[group], std::ssize(clear)) &&
        !groups.seen_together(group, face)) {
      groups.attach(group, face);
    }
  }

  std::vector<int> firsts(count, -1);
  std::vector<int> result(count);
  for (int face = 0; face < count; ++face) {
    int& first = firsts[groups.root(face)];
    if (first < 0) first = face;
    result[face] = first;
  }
  return result;
}

}  // namespace facespan
