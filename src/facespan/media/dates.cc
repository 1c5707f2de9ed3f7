#include "facespan/media/dates.h"

#include <fmt/chrono.h>

#include <charconv>
#include <chrono>
#include <regex>

#include "facespan/core/error.h"
#include "facespan/core/text.h"

namespace facespan {
namespace {

namespace chrono = std::chrono;

constexpr int kEarliestYear = 1800;

// Zero if the date ends before it.
int digits_at(std::string_view date, std::size_t place, std::size_t count) {
  int number = 0;
  if (place + count <= date.size()) std::from_chars(&date[place], &date[place] + count, number);
  return number;
}

// A month or a day of zero is not known.
struct CalendarDate {
  int year = 0;
  int month = 0;
  int day = 0;

  static CalendarDate of(std::string_view date) {
    return {digits_at(date, 0, 4), digits_at(date, 5, 2), digits_at(date, 8, 2)};
  }

  chrono::year_month_day start() const {
    return chrono::year(year) / std::max(month, 1) / std::max(day, 1);
  }

  std::string text() const {
    if (year < kEarliestYear || !start().ok()) return "";
    const std::size_t length = month == 0 ? 4 : day == 0 ? 7 : 10;
    return fmt::format("{}-{:02}-{:02}", year, month, day).substr(0, length);
  }
};

// Zero for a part that did not match.
int number_in(const std::ssub_match& part) { return part.matched ? std::stoi(part.str()) : 0; }

CalendarDate date_in(const std::smatch& parts) {
  return {number_in(parts[1]), number_in(parts[2]), number_in(parts[3])};
}

double in_years(chrono::sys_days day) { return 1970 + day.time_since_epoch().count() / 365.2425; }

bool is_past(const std::string& date) {
  const double today = in_years(chrono::floor<chrono::days>(chrono::system_clock::now()));
  const When period = period_of(date);
  return period && !Period{today, today}.is_before(*period);
}

}  // namespace

When period_of(std::string_view date) {
  const CalendarDate parts = CalendarDate::of(date);
  const chrono::year_month_day start = parts.start();
  if (parts.year == 0 || !start.ok()) return std::nullopt;
  const auto end_of_month = start.year() / (parts.month == 0 ? 12 : parts.month) / chrono::last;
  return Period{in_years(start), parts.day == 0 ? in_years(end_of_month) : in_years(start)};
}

std::string date_from(std::string_view written) {
  static const std::regex kDate(R"(^\s*(\d{4})(?!\d)(?:[:/-](\d\d)(?:[:/-](\d\d))?)?)"
                                R"((?:[ T]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?(?:\.\d+)?)"
                                R"((?:(Z)|([+-][01]\d):?([0-5]\d))?)?)");
  const std::string text(written.substr(0, 40));
  std::smatch part;
  if (!std::regex_search(text, part, kDate)) return "";
  std::string date = date_in(part).text();
  if (date.size() < 10 || !part[4].matched) return date;
  date += part.format("T$4:$5:") + (part[6].matched ? part.str(6) : "00");
  if (date == "1970-01-01T00:00:00" || date == "1904-01-01T00:00:00") return "";
  return date + part.format(part[8].matched ? "$8:$9" : "$7");
}

std::string typed_date(std::string_view typed) {
  static const std::regex kDate(R"(\s*(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?\s*)");
  const std::string text(typed.substr(0, 40));
  std::smatch part;
  std::string date = std::regex_match(text, part, kDate) ? date_in(part).text() : "";
  if (date.empty())
    throw InputError("a date is written as 2019, 2019-07 or 2019-07-14, not '{}'", text);
  if (!is_past(date)) throw InputError("{} is yet to come", date);
  return date;
}

std::string date_of_timestamp(std::int64_t seconds_since_1970) {
  constexpr std::int64_t kMostSeconds = 10'000'000'000;
  if (seconds_since_1970 < -kMostSeconds || seconds_since_1970 > kMostSeconds) return "";
  return date_from(fmt::format("{:%FT%T}Z", fmt::gmtime(seconds_since_1970)));
}

std::string local_time(const std::string& utc, std::string_view offset) {
  static const std::regex kOffset(R"(([+-])([01]\d):?([0-5]\d))");
  const std::string text(offset.substr(0, 7));
  std::smatch part;
  if (!utc.ends_with('Z') || !std::regex_match(text, part, kOffset)) return utc;
  const chrono::minutes ahead(60 * number_in(part[2]) + number_in(part[3]));
  const chrono::sys_seconds time =
      chrono::sys_days(CalendarDate::of(utc).start()) + chrono::hours(digits_at(utc, 11, 2)) +
      chrono::minutes(digits_at(utc, 14, 2)) + chrono::seconds(digits_at(utc, 17, 2)) +
      (part[1] == "-" ? -ahead : ahead);
  return fmt::format("{:%FT%T}", fmt::gmtime(time.time_since_epoch().count())) +
         part.format("$1$2:$3");
}

std::string date_in_name(const Path& file) {
  static const std::regex kMilliseconds(R"(^(?:fb_img_|mmexport|wx_camera_)(\d{10})\d{3}(?!\d))");
  // The digits must stand by themselves, as a hash or a long number may hold a date by chance.
  static const std::regex kDate(
      R"((?:^|[^0-9a-z]|img|vid)((?:19|20)\d\d)[-_.]?(0[1-9]|1[0-2])[-_.]?(0[1-9]|[12]\d|3[01]))"
      R"((?:(?:[-_ t]| at )?([01]\d|2[0-3])[-_.]?([0-5]\d)[-_.]?([0-5]\d)(?:\d{3})?)"
      R"((?!\d|\W*[ap]m)|(?![0-9a-z])))");
  const std::string name = fold_case(file.stem().native());
  // A scanner names the day of scanning.
  if (name.size() < 8 || name.find("scan") != std::string::npos) return "";
  std::smatch part;
  std::string date;
  if (std::regex_search(name, part, kMilliseconds)) {
    date = date_of_timestamp(std::stoll(part.str(1)));
  } else if (std::regex_search(name, part, kDate)) {
    // Google's phones name their files in UTC.
    date = date_from(part.format(part[4].matched ? "$1-$2-$3T$4:$5:$6" : "$1-$2-$3") +
                     (name.starts_with("pxl_") ? "Z" : ""));
  }
  return is_past(date) ? date : "";
}

std::optional<int> months_of_age(std::string_view born, std::string_view taken) {
  const When birth = period_of(born);
  const When photo = period_of(taken);
  if (!birth || !photo || photo->is_before(*birth)) return std::nullopt;
  const CalendarDate from = CalendarDate::of(born);
  const CalendarDate to = CalendarDate::of(taken);
  const auto month_of = [](const CalendarDate& date) {
    return 12 * date.year + (date.month == 0 ? 7 : date.month);
  };
  return std::max(month_of(to) - month_of(from) - (to.day != 0 && to.day < from.day ? 1 : 0), 0);
}

std::string age_text(int months) {
  return months < 24 ? counted(months, "month") : counted(months / 12, "year");
}

}  // namespace facespan
