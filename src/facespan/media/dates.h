#pragma once

// Dates as text, each as exact as its source: "1962", "1985-06", "1985-06-01", or with the time of
// day and its offset, if that is known: "2019-07-14T18:30:05+02:00". One in UTC ends in "Z".

#include <cstdint>
#include <optional>
#include <string>

#include "facespan/core/files.h"

namespace facespan {

// The days that a date may mean, in years since the year zero.
struct Period {
  double first = 0;
  double last = 0;

  double middle() const { return (first + last) / 2; }

  // By more than time zones explain.
  bool is_before(const Period& other) const { return last + 1.5 / 365 < other.first; }

  bool operator==(const Period&) const = default;
};

using When = std::optional<Period>;  // Nothing for what has no date.

When period_of(std::string_view date);

// A date as EXIF, XMP or FFmpeg write it. Empty if it is none, or that of a clock that was never
// set.
std::string date_from(std::string_view written);

// A year, a month or a day that a user gave. Throws InputError for anything else, and for one that
// is yet to come.
std::string typed_date(std::string_view typed);

std::string date_of_timestamp(std::int64_t seconds_since_1970);

// A time in UTC by the clock of a place. It stays as it is unless `offset` is as "-0800".
std::string local_time(const std::string& utc, std::string_view offset);

// That which phones and messengers put into a file's name. Empty if there is none.
std::string date_in_name(const Path& file);

// In whole months. Nothing if the photo is from before the birth.
std::optional<int> months_of_age(std::string_view born, std::string_view taken);

std::string age_text(int months);  // "7 months" or "12 years"

}  // namespace facespan
