#include "facespan/nets/manifest.h"

#include <fmt/ranges.h>

#include <sstream>

#include "facespan/core/error.h"
#include "facespan/core/hash.h"
#include "facespan/core/text.h"
#include "facespan/core/toml.h"

namespace facespan {
namespace {

using Field = toml::node_view<const toml::node>;
using Words = std::vector<std::string>;

const Words kJobs{"find-faces", "embed", "describe-images", "find-bodies", "pose", "hand-pose"};
const Words kColours{"rgb", "bgr", "gray"};
constexpr float kMaxInputSide = 4096;

// A misspelt key would leave a default in force, and the network would give wrong numbers.
void check_keys(const toml::table& table, const Words& known) {
  for (const auto& [key, value] : table) {
    if (std::ranges::count(known, key.str()) == 0) {
      throw InputError("there is no field '{}'{}", key.str(), did_you_mean(key.str(), known));
    }
  }
}

std::string text(const toml::table& table, std::string_view key, bool required = false) {
  if (!required && !table.contains(key)) return "";
  if (!table[key].is_string()) throw InputError("'{}' must be given, as text in quotes", key);
  return *table[key].value<std::string>();
}

template <class Enum>
Enum choice(const toml::table& table, std::string_view key, const Words& choices) {
  const auto found = std::ranges::find(choices, fold_case(text(table, key, true)));
  if (found == choices.end()) {
    throw InputError("'{}' must be one of {}", key, fmt::join(choices, ", "));
  }
  return static_cast<Enum>(found - choices.begin());
}

// A list of N numbers, or one number that stands for them all.
template <std::size_t N>
std::array<float, N> numbers(Field field, std::string_view key) {
  std::array<float, N> values{};
  for (std::size_t i = 0; i < N; ++i) {
    const bool listed = field.is_array() && field.as_array()->size() == N;
    values[i] = (listed ? field[i] : field).value_or(NAN);
    if (!std::isfinite(values[i])) throw InputError("'{}' must be a list of {} numbers", key, N);
  }
  return values;
}

InputFormat read_input(const toml::table& table, Job job) {
  check_keys(table, {"size", "colour", "mean", "divisor", "landmarks"});
  InputFormat input{.colour = choice<Colour>(table, "colour", kColours)};
  if (job != Job::kFindFaces) {
    const auto [width, height] = numbers<2>(table["size"], "size");
    if (std::min(width, height) < 1 || std::max(width, height) > kMaxInputSide) {
      throw InputError("each side in 'size' must be from 1 to {}", kMaxInputSide);
    }
    input.size = cv::Size2f(width, height);
  }
  if (table["mean"]) input.mean = numbers<3>(table["mean"], "mean");
  if (table["divisor"]) input.divisor = numbers<3>(table["divisor"], "divisor");
  if (std::ranges::count(input.divisor, 0) > 0) throw InputError("'divisor' cannot be 0");
  if (job == Job::kEmbed) {
    const Field points = table["landmarks"];
    if (!points.is_array() || points.as_array()->size() != 5) {
      throw InputError("'landmarks' must be a list of five [x, y] points");
    }
    for (std::size_t i = 0; i < 5; ++i) {
      const auto [x, y] = numbers<2>(points[i], "landmarks");
      input.landmarks.emplace_back(x, y);
    }
  }
  return input;
}

Manifest parse(const toml::table& table, const Path& path) {
  check_keys(table, {"job", "default", "file", "hub", "bytes", "sha256", "licence", "source",
                     "layer", "input"});
  if (!table["input"].is_table()) throw InputError("the [input] table is missing");
  const Job job = choice<Job>(table, "job", kJobs);
  Manifest manifest{.path = path,
                    .name = path.stem(),
                    .job = job,
                    .is_default = table["default"].value_or(false),
                    .file = text(table, "file", true),
                    .hub = text(table, "hub"),
                    .bytes = table["bytes"].value_or(std::int64_t{0}),
                    .sha256 = fold_case(text(table, "sha256", true)),
                    .licence = text(table, "licence"),
                    .source = text(table, "source"),
                    .layer = text(table, "layer"),
                    .input = read_input(*table["input"].as_table(), job)};
  if (manifest.sha256.size() != 64 ||
      manifest.sha256.find_first_not_of("0123456789abcdef") != std::string::npos) {
    throw InputError("'sha256' must be the 64 digits that sha256sum prints for the file");
  }
  if (!manifest.hub.empty() && manifest.bytes <= 0) {
    throw InputError("with 'hub', 'bytes' must give the size of the file");
  }
  return manifest;
}

}  // namespace

std::string job_name(Job job) { return kJobs[static_cast<int>(job)]; }

Manifest read_manifest(const Path& path) {
  const std::string content = read_file(path);
  try {
    return parse(toml::parse(content), path);
  } catch (const toml::parse_error& error) {
    throw InputError("{}, line {}: {}", path, error.source().begin.line, error.description());
  } catch (const InputError& error) {
    throw InputError("{}: {}", path, error.what());
  }
}

std::string colour_name(Colour colour) { return kColours[static_cast<int>(colour)]; }

std::string manifest_text(const Manifest& manifest) {
  const InputFormat& input = manifest.input;
  std::vector<std::string> points;
  points.reserve(input.landmarks.size());
  for (const cv::Point2f& point : input.landmarks)
    points.push_back(fmt::format("[{}, {}]", point.x, point.y));
  std::ostringstream fields;
  fields << toml::table{{"job", job_name(manifest.job)},
                        {"file", manifest.file},
                        {"sha256", manifest.sha256},
                        {"licence", manifest.licence},
                        {"source", manifest.source}};
  return fmt::format(
      "{}\n\n[input]\nsize = [{}, {}]\ncolour = '{}'\nmean = {}\ndivisor = {}\nlandmarks = [{}]\n",
      fields.str(), input.size.width, input.size.height, colour_name(input.colour), input.mean,
      input.divisor, fmt::join(points, ", "));
}

std::string fingerprint(const Manifest& manifest) {
  // Galleries store this, so a field that is added later must leave it as it is when unset.
  const InputFormat& input = manifest.input;
  std::string facts = fmt::format("{} {} {}x{} {} {} {}", manifest.sha256, manifest.layer,
                                  input.size.width, input.size.height, colour_name(input.colour),
                                  fmt::join(input.mean, ","), fmt::join(input.divisor, ","));
  for (const cv::Point2f& point : input.landmarks) facts += fmt::format(" {},{}", point.x, point.y);
  return sha256(facts);
}

}  // namespace facespan
