#include "facespan/gallery/search/enrolled_people.h"

#include <map>

#include "facespan/gallery/store/births.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/labels.h"
#include "facespan/gallery/store/saved_people.h"
#include "facespan/learn/linear_algebra.h"

namespace facespan {
namespace {

// The latest of a person's. Whoever is often with them, as a sibling is, will be among these.
constexpr std::size_t kMostBystanders = 16;

// Reading fewer faces takes no longer than starting the program, so a copy would gain nothing.
constexpr Index kFacesWorthSaving = 5000;

// The keys of the people to read. One that is empty stands for everyone.
using Whom = std::vector<std::optional<std::string>>;

std::optional<int> number_with_key(const EnrolledPeople& people, const std::string& key) {
  const auto place = std::ranges::lower_bound(people.keys, key);
  if (place == people.keys.end() || *place != key) return std::nullopt;
  return static_cast<int>(place - people.keys.begin());
}

// With their looks, but not their company. It adds to the count of `faces` that were read.
EnrolledPeople read_people(const Gallery& gallery, const Whom& whom, Index& faces) {
  struct Gathered {
    std::string name;
    LookGatherer looks;
  };
  std::map<std::string, Gathered> all;
  const std::map<std::string, std::string> born = births(gallery);
  Index width = 0;
  for (const std::optional<std::string>& only : whom) {
    for_each_named_embedding(gallery, only, [&](const NamedEmbedding& face) {
      const auto [place, is_new] = all.try_emplace(face.key);
      if (is_new) {
        const auto birth = born.find(face.key);
        place->second = {face.name,
                         LookGatherer(birth == born.end() ? When() : period_of(birth->second))};
      }
      place->second.looks.add(face.embedding, face.taken);
      width = face.embedding.size();
      ++faces;
    });
  }

  EnrolledPeople people;
  people.known.templates.resize(std::ssize(all), width);
  people.known.bystanders.resize(all.size());
  people.known.looks.resize(all.size());
  for (auto& [key, person] : all) {
    people.known.set(static_cast<int>(people.keys.size()), std::move(person.looks));
    people.names.push_back(person.name);
    people.keys.push_back(key);
  }
  return people;
}

void add_company(const Gallery& gallery, const Whom& whom, EnrolledPeople& people) {
  KnownPeople& known = people.known;
  std::map<int, std::set<FaceId>> bystanders;
  const auto take = [&](const std::string& key, const std::optional<std::string>& other_key,
                        FaceId other_face) {
    const std::optional<int> own = number_with_key(people, key);
    if (!own) return;
    if (!other_key) {
      std::set<FaceId>& latest = bystanders[*own];
      latest.insert(other_face);
      if (latest.size() > kMostBystanders) latest.erase(latest.begin());
    } else if (const std::optional<int> other = number_with_key(people, *other_key)) {
      known.distinct.emplace(*own, *other);
      known.distinct.emplace(*other, *own);
    }
  };
  for (const std::optional<std::string>& only : whom) for_each_bystander(gallery, only, take);
  for (const auto& [key, other_key] : people_told_apart(gallery)) take(key, other_key, 0);

  // All at once and in order, as the file is then read from start to end.
  std::set<FaceId> wanted;
  for (const auto& [person, ids] : bystanders) wanted.insert(ids.begin(), ids.end());
  const std::vector<FaceId> all(wanted.begin(), wanted.end());
  const Matrix embeddings = embeddings_of(gallery, all);
  if (embeddings.size() == 0) return;
  for (const auto& [person, ids] : bystanders) {
    std::vector<Index> rows;
    rows.reserve(ids.size());
    for (const FaceId id : ids) rows.push_back(std::ranges::lower_bound(all, id) - all.begin());
    known.bystanders[person] = embeddings(rows, Eigen::placeholders::all);
  }
}

// Those of `old` who have not `changed`, among the `fresh`.
EnrolledPeople merged(const EnrolledPeople& old, const std::set<std::string>& changed,
                      const EnrolledPeople& fresh) {
  std::vector<std::pair<const EnrolledPeople*, int>> sources;
  std::vector<int> numbers(old.keys.size(), -1);
  int next = 0;
  for (int person = 0; person < std::ssize(old.keys); ++person) {
    while (next < std::ssize(fresh.keys) && fresh.keys[next] < old.keys[person])
      sources.emplace_back(&fresh, next++);
    if (changed.contains(old.keys[person])) continue;
    numbers[person] = static_cast<int>(sources.size());
    sources.emplace_back(&old, person);
  }
  while (next < std::ssize(fresh.keys)) sources.emplace_back(&fresh, next++);

  EnrolledPeople people;
  people.known.templates.resize(std::ssize(sources),
                                sources.empty() ? 0 : sources[0].first->known.templates.cols());
  for (const auto& [source, person] : sources) {
    require_width(source->known.templates, people.known.templates.cols());
    people.known.templates.row(std::ssize(people.keys)) = source->known.templates.row(person);
    people.known.bystanders.push_back(source->known.bystanders[person]);
    people.known.looks.push_back(source->known.looks[person]);
    people.names.push_back(source->names[person]);
    people.keys.push_back(source->keys[person]);
  }
  for (const auto& [one, other] : old.known.distinct) {
    if (numbers[one] >= 0 && numbers[other] >= 0)
      people.known.distinct.emplace(numbers[one], numbers[other]);
  }
  return people;
}

EnrolledPeople read_everyone(const Gallery& gallery, Index& faces) {
  const Whom everyone(1);
  EnrolledPeople people = read_people(gallery, everyone, faces);
  add_company(gallery, everyone, people);
  return people;
}

std::vector<SavedPerson> to_saved(const EnrolledPeople& people) {
  std::vector<SavedPerson> saved;
  saved.reserve(people.keys.size());
  for (int i = 0; i < std::ssize(people.keys); ++i)
    saved.push_back({people.keys[i],
                     people.names[i],
                     people.known.templates.row(i),
                     people.known.bystanders[i],
                     {},
                     people.known.looks[i]});
  for (const auto& [one, other] : people.known.distinct) saved[one].seen_with.push_back(other);
  return saved;
}

EnrolledPeople from_saved(std::vector<SavedPerson> saved) {
  EnrolledPeople people;
  KnownPeople& known = people.known;
  known.templates.resize(std::ssize(saved), saved.front().face_template.size());
  for (int i = 0; i < std::ssize(saved); ++i) {
    people.keys.push_back(std::move(saved[i].key));
    people.names.push_back(std::move(saved[i].name));
    known.templates.row(i) = saved[i].face_template;
    known.bystanders.push_back(std::move(saved[i].bystanders));
    known.looks.push_back(std::move(saved[i].looks));
    for (const int other : saved[i].seen_with) {
      if (other >= 0 && other < std::ssize(saved))
        known.distinct.emplace_hint(known.distinct.end(), i, other);
    }
  }
  return people;
}

}  // namespace

EnrolledPeople EnrolledPeople::of(const Gallery& gallery) {
  const Snapshot snapshot(gallery);
  Index faces = 0;
  return read_everyone(gallery, faces);
}

std::optional<int> EnrolledPeople::number_of(const std::string& name) const {
  return number_with_key(*this, name_key(name));
}

bool EnrolledPeople::has_births() const {
  return std::ranges::any_of(known.looks, [](const Looks& one) { return one.born().has_value(); });
}

Index PeopleIndex::catch_up(const Gallery& gallery) {
  const Snapshot snapshot(gallery);
  if (std::optional<SavedPeople> saved = people_ ? std::nullopt : saved_people(gallery)) {
    people_ = std::make_shared<EnrolledPeople>(from_saved(std::move(saved->people)));
    mark_ = saved->mark;
  }
  Index faces = 0;
  const std::optional<std::set<std::string>> changed = people_changed_since(gallery, mark_);
  if (!people_ || !changed) {
    people_.reset();  // Its memory is needed.
    people_ = std::make_shared<EnrolledPeople>(read_everyone(gallery, faces));
  } else if (!changed->empty()) {
    const Whom whom(changed->begin(), changed->end());
    EnrolledPeople people = merged(*people_, *changed, read_people(gallery, whom, faces));
    add_company(gallery, whom, people);
    people_ = std::make_shared<EnrolledPeople>(std::move(people));
  }
  mark_ = latest_change(gallery);
  return faces;
}

std::shared_ptr<const EnrolledPeople> PeopleIndex::current(const Gallery& gallery) {
  const bool is_first_use = !people_ && !gallery.is_in_memory();
  if (catch_up(gallery) >= kFacesWorthSaving && is_first_use)
    save_people(gallery, {mark_, to_saved(*people_)});
  return people_;
}

}  // namespace facespan
