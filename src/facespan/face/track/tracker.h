#pragma once

#include <functional>
#include <list>

#include "facespan/face/describe/encoder.h"
#include "facespan/face/match/match_rule.h"
#include "facespan/face/track/track.h"

namespace facespan {

// What lets a tracker tell one person from another.
struct Recognition {
  Recognition(const Encoder& used, const Calibration& calibration)
      : encoder(&used),
        stays(MatchRule::for_pairs(calibration, 0.01)),
        stays_unclear(MatchRule::for_pairs(calibration, 0.05)),
        returns(MatchRule::for_pairs(calibration, kUsualPairRate)) {}

  const Encoder* encoder;   // Must outlive the tracker.
  MatchRule stays;          // A track whose face fails this has passed to someone else.
  MatchRule stays_unclear;  // The same for an unclear face that came abruptly.
  MatchRule returns;        // A face far away that passes this continues a lost track.
};

// Joins the faces of successive frames into tracks. It goes by their places, and with an encoder
// checks that by a few key frames: at first, ever more seldom, whenever a face changes abruptly,
// and at the end.
class Tracker {
 public:
  using Finished = std::function<void(Track)>;

  // A track ends when its face has been out of sight for `patience` seconds.
  Tracker(std::optional<Recognition> recognition, double patience, Finished finished);
  ~Tracker();

  // Takes the faces that were found in one frame. Returns whether it is a key frame of any.
  bool advance(const Image& image, TimeSpan shown, std::vector<Track::Detection> detections);

  void end_all();  // As at a cut.

  // Valid until the next frame. Only their numbers may be changed.
  std::vector<Track*> open_tracks();

  // Drops where the open tracks have been since they began, so that one may last for days.
  void trim_history();

  // The frame in which the oldest open track began.
  std::optional<Index> first_open_frame() const;

 private:
  struct Open;
  struct Arrival;

  void pair_by_place(std::vector<Arrival>& arrivals);
  static bool needs_key_frame(const Arrival& arrival);
  void check_pairing(Arrival& arrival) const;
  void finish(std::list<Open>::iterator place);
  void hand_over(Track track);
  Open& track_for(const Arrival& arrival, std::span<const Arrival> all);

  std::optional<Recognition> recognition_;
  double patience_;
  Finished finished_;
  std::list<Open> open_;
  double previous_time_ = 0;
};

}  // namespace facespan
