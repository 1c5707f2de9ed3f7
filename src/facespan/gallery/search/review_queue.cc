#include "facespan/gallery/search/review_queue.h"

#include <set>

#include "facespan/gallery/search/hits.h"
#include "facespan/gallery/search/long_shots.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/labels.h"

namespace facespan {

// Of each person who came, went or changed: as they were, and as they are.
Matrix ReviewQueue::take_changed_templates(const EnrolledPeople& people) {
  auto before = std::exchange(people_, {});
  std::vector<Vector> changed;
  for (Index i = 0; i < std::ssize(people.names); ++i) {
    const Looks& looks = people.known.looks[i];
    const Summary& now =
        people_[people.names[i]] = {people.known.templates.row(i), looks.born(),
                                    looks.stages().array().isNaN().select(0, looks.stages()).sum()};
    const auto former = before.find(people.names[i]);
    if (former != before.end() && former->second.mean.size() != now.mean.size()) guesses_.clear();
    if (former != before.end() && !guesses_.empty() && former->second == now) {
      before.erase(former);
    } else {
      changed.push_back(now.mean);
    }
  }
  for (const auto& [name, gone] : before) changed.push_back(gone.mean);
  return guesses_.empty() || changed.empty() ? Matrix() : stacked(changed);
}

ReviewQueue::Guess ReviewQueue::guess(const GallerySearch& search, const Matcher& matcher,
                                      const UnnamedFaces& batch, Index row, Ranking shortlist) {
  const Probe face{batch.embeddings.row(row), batch.taken[row]};
  Guess made{.refused = batch.labels[row].refused, .taken = face.taken};
  if (std::ssize(shortlist) == KnownPeople::kShortlist)
    made.reach = shortlist.back().similarity - 1e-4F;
  const Ranking ranking =
      matcher.past_mistakes(search.people.known.refined(std::move(shortlist), face), face);
  if (ranking.empty()) return made;
  const auto [person, similarity, is_ruled_out] = ranking.front();
  const std::string& name = search.people.names[person];
  made.similarity = similarity;
  if (!is_ruled_out && similarity >= matcher.rule().least_threshold() &&
      !batch.labels[row].refuses(name) && matcher.compare(face, person, ranking).passes() &&
      !shares_photo_with(search.gallery, batch.ids[row], name))
    made.name = name;
  return made;
}

ReviewQueue::Guesses ReviewQueue::guess_all(const GallerySearch& search) {
  const Matrix& templates = search.people.known.templates;
  const Matcher matcher = Matcher::for_pairs(search.people.known, search.calibration, kAskingRate);
  const float least_threshold = matcher.rule().least_threshold();
  if (std::exchange(least_threshold_, least_threshold) != least_threshold) guesses_.clear();
  const Matrix changed = take_changed_templates(search.people);
  Guesses before = std::exchange(guesses_, {});

  Guesses now;
  now.reserve(before.size());
  for_each_unnamed_batch(search.gallery, templates.cols(), [&](const UnnamedFaces& batch) {
    const std::vector<Ranking> near_change = nearest_people(changed, batch.embeddings, 1);
    std::vector<Index> rows;
    for (Index row = 0; row < std::ssize(batch.ids); ++row) {
      auto kept = before.extract(batch.ids[row]);
      if (kept && kept.mapped().refused == batch.labels[row].refused &&
          kept.mapped().taken == batch.taken[row] &&
          (near_change[row].empty() || near_change[row].front().similarity < kept.mapped().reach)) {
        now.insert(std::move(kept));
      } else {
        rows.push_back(row);
      }
    }
    std::vector<Ranking> shortlists = nearest_people(
        templates, batch.embeddings(rows, Eigen::placeholders::all), KnownPeople::kShortlist);
    for (std::size_t i = 0; i < rows.size(); ++i)
      now[batch.ids[rows[i]]] = guess(search, matcher, batch, rows[i], std::move(shortlists[i]));
  });
  return now;
}

std::vector<Person> ReviewQueue::update(const GallerySearch& search) {
  if (search.people.names.empty()) return {};
  const Gallery& gallery = search.gallery;
  const Snapshot snapshot(gallery);
  guesses_ = guess_all(search);

  std::unordered_map<std::string, std::vector<FaceId>> faces;
  for (const auto& [face, guess] : guesses_) {
    if (guess.name) faces[*guess.name].push_back(face);
  }
  const std::set<std::string> refused = refused_people(gallery);
  const std::map<std::string, std::vector<Hit>> shots = long_shots(search);
  std::vector<Person> people = gallery.people();
  for (Person& person : people) {
    std::vector<FaceId>& theirs = faces[person.name];
    if (!theirs.empty() && refused.contains(name_key(person.name))) {
      const Refusals refusals(gallery, person.name);
      std::erase_if(
          theirs, [&](FaceId face) { return refusals.rule_out(face, guesses_[face].similarity); });
    }
    person.faces = std::ssize(theirs);
    if (const auto more = shots.find(person.name); more != shots.end())
      person.faces += std::ranges::count_if(more->second, [&](const Hit& hit) {
        return std::ranges::count(theirs, hit.face.id) == 0;
      });
  }
  std::erase_if(people, [](const Person& person) { return person.faces == 0 || person.hidden; });
  std::ranges::stable_sort(people, std::greater(), &Person::faces);
  return people;
}

}  // namespace facespan
