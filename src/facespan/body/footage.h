#pragma once

#include <cstdio>
#include <functional>
#include <memory>

#include "facespan/body/clip.h"
#include "facespan/body/scene.h"

namespace facespan {

// One track: a person, whenever they are in view.
struct BodyTrack {
  int track = 0;                    // From 1, in the order in which they appear.
  std::optional<std::string> name;  // None if no face on it was known.
  TimeSpan span;
  Index frames = 0;
  double prominence = 0;  // High for one who is long in view, large and central.

  std::string title() const;  // "Ada (track 2)", "track 3"
};

struct BodyDetection {
  const BodyTrack* person = nullptr;
  Moment moment;
};

// The people of a video or a photo, and all their moments. A name holds for a whole track, but may
// be learnt only at its end, so the moments wait in a temporary file that nobody else can open.
class Footage {
 public:
  Footage();

  // In the order of the frames. `prominence` is added to the person's.
  void add(int track, const Moment& moment, double prominence);

  // Gives one track's moments to another, which keeps its own in the frames that both have.
  void join(int track, int into);

  // Another is a person who was not asked for, but who may have the ball or guard it.
  enum class Role { kWanted, kOther, kNobody };

  // Ends the adding. `settle` may name each track, and gives its role. They are numbered afresh,
  // the wanted first.
  void finish(const std::function<Role(BodyTrack&)>& settle);

  const std::vector<BodyTrack>& people() const { return people_; }  // The wanted.
  const std::vector<BodyTrack>& others() const { return others_; }

  // The most prominent; null if there is nobody.
  const BodyTrack* main_person() const;

  // The moments that begin within `span`, as they were measured.
  Clip clip(const BodyTrack& person, TimeSpan span) const;

  // Each frame that has somebody in it, in order, with smoothed keypoints.
  void for_each_frame(const std::function<void(std::span<const BodyDetection>)>& take) const;

  std::string flaw;  // As VideoReader::flaw().
  Scene scene;       // Without frames unless the ball was looked for.

 private:
  struct Entry {
    Index frame = 0;
    TimeSpan shown;
    std::int64_t offset = 0;
    std::size_t bytes = 0;
  };

  Moment smoothed_at(const BodyTrack& person, const Entry& entry) const;

  std::shared_ptr<std::FILE> file_;
  std::int64_t size_ = 0;
  std::vector<BodyTrack> people_;
  std::vector<BodyTrack> others_;
  std::vector<std::vector<Entry>> entries_;  // For each person.
};

}  // namespace facespan
