#pragma once

// What a gallery keeps of a photo or video beside what its file says: another date, and a turn.

#include <functional>

#include "facespan/gallery/gallery.h"

namespace facespan {

struct FileDates {
  Path path;
  MediaId media = 0;
  std::string own;  // From inside the file.
  Date outside;     // It beats that one, unless it is empty.
};

// In the order of their paths. It holds no lock while `take` runs.
void for_each_file_date(const Gallery& gallery, const Path& root,
                        const std::function<void(const FileDates&)>& take);

std::string own_date(const Gallery& gallery, MediaId media);

void store_outside_date(Gallery& gallery, MediaId media, const Date& date);

// Unless another than `before` has been stored meanwhile, which is surer or earlier.
void offer_outside_date(Gallery& gallery, MediaId media, const Date& before, const Date& date);

void add_turns(Gallery& gallery, MediaId media, int clockwise_quarters);
int turns_of_face(const Gallery& gallery, FaceId face);

// Gives `copy` the outside date and the turn of `media`, where it has none or a less sure one.
void copy_date(const Gallery& from, MediaId media, Gallery& to, MediaId copy);
void copy_turns(const Gallery& from, MediaId media, Gallery& to, MediaId copy);

}  // namespace facespan
