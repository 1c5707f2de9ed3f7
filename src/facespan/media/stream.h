#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "facespan/media/motion_detector.h"
#include "facespan/media/video.h"

namespace facespan {

// Some eight frames a second of a video, a camera or an address.
//
// What is live is read on a thread of its own, which keeps only the latest few frames, so a slow
// caller misses frames and never falls behind. If its connection breaks, it is opened again for as
// long as this lives.
class Stream {
 public:
  // With an empty `address` it reads the file or camera `name`. Throws PhotoError.
  Stream(Path name, std::string address);
  ~Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  // Waits for a frame. One without an image says that the connection broke. There is none at the
  // end of a recording, or after stop_cameras().
  std::optional<Frame> next();

  // From now on a live scene in which nothing moves gives a frame only every so many seconds.
  void set_still_interval(double seconds) { still_interval_ = seconds; }

  bool is_live() const { return thread_.joinable(); }

  // Of a recording that has been read.
  Index frames() const;
  double seconds() const;
  std::string flaw() const;

 private:
  std::unique_ptr<VideoDecoder> open() const;
  void read_live(const std::stop_token& stop);
  void read_connection(const std::stop_token& stop);
  bool is_still();
  void offer(Frame frame);
  double seconds_since_start() const;

  Path name_;
  std::string address_;
  std::atomic<double> still_interval_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();

  // Of the thread that reads.
  std::unique_ptr<VideoDecoder> decoder_;
  Index number_ = -1;
  double time_ = 0;
  double next_time_ = 0;
  MotionDetector motion_;
  bool has_just_moved_ = false;
  double offered_at_ = 0;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Frame> latest_;
  std::exception_ptr failure_;
  std::jthread thread_;  // Last, so that it ends before what it uses does.
};

}  // namespace facespan
