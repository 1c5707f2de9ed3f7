#pragma once

#include <chrono>
#include <functional>

#include "facespan/gallery/gallery.h"

namespace facespan {

// Makes the changes of `change` whole or not at all. Throws InputError if they cannot be written.
// Every function of this folder that writes belongs in one.
void transact(Gallery& gallery, const std::function<void()>& change);

// Runs `change`, and then takes back all that it did.
void try_out(Gallery& gallery, const std::function<void()>& change);

// Makes the changes of `change`, for it to look at, and takes them all back.
void rehearse(Gallery& gallery, const std::function<void()>& change);

// Holds back changes and commits them every second or so, since each commit waits for the disk.
class Batch {
 public:
  explicit Batch(Gallery& gallery) : gallery_(gallery) {}

  // Runs `work`, and commits all that it has added, also if it is stopped.
  void run(const std::function<void()>& work);

  void add(std::function<void()> change);  // It is made whole or not at all.
  void commit();

 private:
  Gallery& gallery_;
  std::vector<std::function<void()>> changes_;
  std::chrono::steady_clock::time_point last_commit_ = std::chrono::steady_clock::now();
};

// Writes the file anew, as SQLite can leave old copies of rows in the unused parts of pages. Throws
// std::runtime_error.
void rewrite_file(Gallery& gallery);

}  // namespace facespan
