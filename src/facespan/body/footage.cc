#include "facespan/body/footage.h"

#include <unistd.h>

#include <cstring>

#include "facespan/body/smoothing.h"
#include "facespan/core/error.h"
#include "facespan/core/unnamed_file.h"

namespace facespan {
namespace {

[[noreturn]] void fail() {
  throw InputError("cannot keep the poses in the temporary folder: {}; set TMPDIR to another",
                   std::strerror(errno));
}

}  // namespace

std::string BodyTrack::title() const {
  return name ? fmt::format("{} (track {})", *name, track) : fmt::format("track {}", track);
}

Footage::Footage() : file_(unnamed_file()) {
  if (!file_) fail();
}

void Footage::add(int track, const Moment& moment, double prominence) {
  if (track == std::ssize(people_)) {
    people_.push_back({.track = track});
    entries_.emplace_back();
  }
  people_[track].prominence += prominence;

  const std::string bytes = to_bytes({&moment, 1});
  if (std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) != 1) fail();
  entries_[track].push_back({moment.frame, moment.shown, size_, bytes.size()});
  size_ += std::ssize(bytes);
}

void Footage::join(int track, int into) {
  std::ranges::copy(std::exchange(entries_[track], {}), std::back_inserter(entries_[into]));
  people_[into].prominence += people_[track].prominence;
}

void Footage::finish(const std::function<Role(BodyTrack&)>& settle) {
  if (std::fflush(file_.get()) != 0) fail();
  auto all_entries = std::exchange(entries_, {});
  std::vector<BodyTrack> everyone = std::exchange(people_, {});
  std::erase_if(everyone, [&](const BodyTrack& one) { return all_entries[one.track].empty(); });
  for (BodyTrack& person : everyone) {
    std::vector<Entry>& entries = all_entries[person.track];
    std::ranges::stable_sort(entries, {}, &Entry::frame);
    entries.erase(std::ranges::unique(entries, {}, &Entry::frame).begin(), entries.end());
    person.span = {entries.front().shown.start, entries.back().shown.end};
    person.frames = std::ssize(entries);
  }
  std::ranges::stable_sort(everyone, {}, [](const BodyTrack& one) { return one.span.start; });
  for (BodyTrack& person : everyone) {
    const Role role = settle(person);
    if (role != Role::kNobody) (role == Role::kWanted ? people_ : others_).push_back(person);
  }
  for (std::vector<BodyTrack>* some : {&people_, &others_}) {
    for (BodyTrack& person : *some) {
      entries_.push_back(std::move(all_entries[person.track]));
      person.track = static_cast<int>(entries_.size());
    }
  }
}

const BodyTrack* Footage::main_person() const {
  return people_.empty() ? nullptr
                         : &*std::ranges::max_element(people_, {}, &BodyTrack::prominence);
}

Clip Footage::clip(const BodyTrack& person, TimeSpan span) const {
  const std::vector<Entry>& entries = entries_[person.track - 1];
  const auto first_from = [&](double time) {
    return std::ranges::lower_bound(entries, time, {},
                                    [](const Entry& entry) { return entry.shown.start; });
  };
  Clip clip;
  for (const Entry& entry : std::span(first_from(span.start), first_from(span.end))) {
    std::string bytes(entry.bytes, '\0');
    if (pread(fileno(file_.get()), bytes.data(), bytes.size(), entry.offset) != std::ssize(bytes))
      fail();
    clip.push_back(std::move(clip_from_bytes(bytes).front()));
  }
  return clip;
}

Moment Footage::smoothed_at(const BodyTrack& person, const Entry& entry) const {
  const double reach = smoothing_seconds({.shown = entry.shown});
  const Clip near = clip(person, {entry.shown.start - reach, entry.shown.start + reach});
  return smoothed(near, std::ranges::find(near, entry.frame, &Moment::frame) - near.begin());
}

void Footage::for_each_frame(
    const std::function<void(std::span<const BodyDetection>)>& take) const {
  // Each person's next entry, by its frame and then their position.
  std::map<std::pair<Index, std::size_t>, std::size_t> next;
  for (std::size_t i = 0; i < people_.size(); ++i) next[{entries_[i].front().frame, i}] = 0;
  std::vector<BodyDetection> detections;
  while (!next.empty()) {
    const auto [key, position] = *next.begin();
    const auto [frame, i] = key;
    next.erase(next.begin());
    detections.push_back({&people_[i], smoothed_at(people_[i], entries_[i][position])});
    if (position + 1 < entries_[i].size())
      next[{entries_[i][position + 1].frame, i}] = position + 1;
    if (next.empty() || next.begin()->first.first != frame) take(std::exchange(detections, {}));
  }
}

}  // namespace facespan
