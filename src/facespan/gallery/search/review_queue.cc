#include "facespan/gallery/search/review_queue.h"

#include <set>

#include "facespan/gallery/search/hits.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/labels.h"

namespace facespan {

// Of each person who came, went or changed: as they were, and as they are.
Matrix ReviewQueue::take_changed_templates(const EnrolledPeople& people) {
  auto before = std::exchange(templates_, {});
  std::vector<Vector> changed;
  for (Index i = 0; i < std::ssize(people.names); ++i) {
    const Vector& now = templates_[people.names[i]] = people.known.templates.row(i);
    const auto former = before.find(people.names[i]);
    if (former != before.end() && former->second.size() != now.size()) guesses_.clear();
    if (former != before.end() && !guesses_.empty() && former->second == now) {
      before.erase(former);
    } else {
      changed.push_back(now);
    }
  }
  std::ranges::copy(before | std::views::values, std::back_inserter(changed));
  return guesses_.empty() || changed.empty() ? Matrix() : stacked(changed);
}

ReviewQueue::Guesses ReviewQueue::guess_all(const GallerySearch& search) {
  const std::vector<std::string>& names = search.people.names;
  const Matcher matcher = Matcher::for_pairs(search.people.known, search.calibration, kAskingRate);
  const MatchRule& rule = matcher.rule();
  if (std::exchange(least_threshold_, rule.least_threshold()) != rule.least_threshold())
    guesses_.clear();
  const Matrix changed = take_changed_templates(search.people);
  Guesses before = std::exchange(guesses_, {});

  const auto guess = [&](FaceId face, VectorView embedding, const Label& label,
                         const Ranking& ranking) {
    Guess made{.refused = label.refused};
    if (ranking.empty()) return made;
    const auto [person, similarity] = ranking.front();
    made.similarity = similarity;
    if (std::ssize(ranking) >= Matcher::kRanked) made.reach = ranking.back().similarity - 1e-4F;
    if (similarity >= rule.least_threshold() && !label.refuses(names[person]) &&
        rule.compare(embedding, matcher.templates().row(person), matcher.rivals_of(person, ranking))
            .passes() &&
        !shares_photo_with(search.gallery, face, names[person])) {
      made.name = names[person];
    }
    return made;
  };

  Guesses now;
  now.reserve(before.size());
  for_each_unnamed_batch(
      search.gallery, matcher.templates().cols(), [&](const UnnamedFaces& batch) {
        const std::vector<Ranking> near_change = nearest_people(changed, batch.embeddings, 1);
        std::vector<Index> rows;
        for (Index row = 0; row < std::ssize(batch.ids); ++row) {
          auto kept = before.extract(batch.ids[row]);
          if (kept && kept.mapped().refused == batch.labels[row].refused &&
              (near_change[row].empty() ||
               near_change[row].front().similarity < kept.mapped().reach)) {
            now.insert(std::move(kept));
          } else {
            rows.push_back(row);
          }
        }
        const Matrix embeddings = batch.embeddings(rows, Eigen::placeholders::all);
        const std::vector<Ranking> rankings =
            nearest_people(matcher.templates(), embeddings, Matcher::kRanked);
        for (Index i = 0; i < std::ssize(rows); ++i) {
          const FaceId face = batch.ids[rows[i]];
          now[face] = guess(face, embeddings.row(i), batch.labels[rows[i]], rankings[i]);
        }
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
  std::vector<Person> people = gallery.people();
  for (Person& person : people) {
    std::vector<FaceId>& theirs = faces[person.name];
    if (!theirs.empty() && refused.contains(name_key(person.name))) {
      const Refusals refusals(gallery, person.name);
      std::erase_if(
          theirs, [&](FaceId face) { return refusals.rule_out(face, guesses_[face].similarity); });
    }
    person.faces = std::ssize(theirs);
  }
  std::erase_if(people, [](const Person& person) { return person.faces == 0 || person.hidden; });
  std::ranges::stable_sort(people, std::greater(), &Person::faces);
  return people;
}

}  // namespace facespan
