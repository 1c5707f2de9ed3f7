#include <set>

#include "facespan/core/hash.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/data/clip_files.h"
#include "facespan/data/keypoint_file.h"
#include "facespan/data/readers.h"
#include "facespan/sport/player_follower.h"

namespace facespan {
namespace {

std::uint64_t fingerprint_of(const std::string& digest) {
  return std::stoull(digest.substr(0, 16), nullptr, 16);
}

Sample keypoint_sample(std::string name, Clip clip) {
  std::string points;
  for (const Moment& moment : clip) {
    points.append(reinterpret_cast<const char*>(&moment.pose.seen), sizeof(Skeleton));
  }
  return {.name = std::move(name),
          .fingerprint = fingerprint_of(sha256(points)),
          .is_clip = true,
          .seconds = clip.back().shown.end - clip.front().shown.start,
          .keypoints = std::make_shared<const Clip>(std::move(clip))};
}

Sample video_sample(const Path& path) {
  const double seconds = clip_seconds(path);
  const Image middle = VideoReader::frame_at(path, seconds / 2);
  return {.name = path,
          .fingerprint = fingerprint_of(sha256_of_file(path)),
          .size = middle.size(),
          .channels = middle.channels(),
          .is_clip = true,
          .seconds = seconds};
}

// A file's samples, and what it says of itself.
struct Content {
  std::vector<Sample> samples;
  std::map<std::string, std::string> facts;
  std::string fault;
};

Content read_content(const Path& path) try {
  Content content;
  if (has_keypoint_extension(path)) {
    for (Recording& recording : read_keypoints(path)) {
      const std::string name =
          recording.name.empty() ? path.native() : fmt::format("{}, {}", path, recording.name);
      content.samples.push_back(keypoint_sample(name, std::move(recording.clip)));
      content.facts = std::move(recording.facts);
    }
  } else {
    content.samples.push_back(video_sample(path));
  }
  for (Sample& sample : content.samples) sample.path = path;
  return content;
} catch (const PhotoError& error) {
  return {.fault = error.cause()};
}

// A label, a group or a category that `fields` names is taken from the file itself.
Dataset read_files(const LabelledPhotos& listing, const LabelSource& fields) {
  std::set<std::string> labels;
  for (const LabelledPhoto& file : listing.photos) labels.insert(file.label);
  const bool spells_outcomes_apart = labels.size() > 2 && std::ranges::all_of(labels, is_outcome);
  DatasetBuilder builder;
  std::vector<Skipped> skipped = listing.skipped;
  Progress progress("Reading clips", std::ssize(listing.photos));
  parallel_stream(
      std::ssize(listing.photos), [&](Index i) { return read_content(listing.photos[i].path); },
      [&](Index i, Content content) {
        progress.advance();
        const LabelledPhoto& file = listing.photos[i];
        const auto fact = [&](const std::string& field, const std::string& otherwise) {
          if (field.empty() || !content.fault.empty()) return otherwise;
          if (content.facts[field].empty()) content.fault = fmt::format("it has no \"{}\"", field);
          return content.facts[field];
        };
        std::string label = fact(fields.label, file.label);
        // A coach's "Miss" among facespan's "missed" is no third class.
        if (spells_outcomes_apart) label = name_of(*outcome_named(label));
        const std::string group = fact(fields.group, file.group);
        std::vector<std::string> values = listed_columns(fields.by);
        for (std::string& value : values) value = fact(value, "");
        const std::string category = values.empty() ? file.category : category_of(values);
        if (!content.fault.empty()) {
          skipped.push_back({file.path, content.fault});
          return;
        }
        for (Sample& sample : content.samples) {
          sample.category = category;
          builder.add(std::move(sample), label, group, file.part);
        }
      });

  Dataset data = builder.finish();
  if (data.samples.empty()) {
    throw InputError("none of the clips can be used\n{}: {}", skipped.back().path,
                     skipped.back().cause);
  }
  data.skipped = std::move(skipped);
  data.passed_over = listing.passed_over;
  if (std::ranges::any_of(data.samples,
                          [](const Sample& sample) { return sample.keypoints != nullptr; })) {
    data.numbers.resize(data.size(), 0);
  }
  return data;
}

// A table with a pose in each row and no gaps also serves pipelines for plain numbers.
void add_numbers(Dataset& data, const Path& file, const DataOptions& options) {
  LabelledTable table(file, {options.label, options.group, options.by});
  try {
    Dataset plain = read_number_table(table, options);
    if (plain.size() != data.size()) return;
    data.numbers = std::move(plain.numbers);
    data.columns = std::move(plain.columns);
  } catch (const InputError&) {
    return;
  }
}

}  // namespace

Dataset read_clips(const LabelledPhotos& listing) { return read_files(listing, {}); }

Dataset read_clip_folder(const Path& folder, const PhotoListing& clips, const LabelSource& source) {
  const auto is_unsorted_trial = [](const PhotoFile& file) {
    return extension_of(file.path) == ".json" &&
           !is_outcome(file.relative.parent_path().filename());
  };
  if (!std::ranges::all_of(clips.photos, is_unsorted_trial))
    return read_clips(label_files(folder, clips, source));

  LabelledPhotos listing{.skipped = clips.skipped, .passed_over = clips.passed_over};
  for (const PhotoFile& file : clips.photos) {
    const std::string holder = file.path.parent_path().filename();
    listing.photos.push_back({.path = file.path,
                              .group = source.group == "folder" ? holder : "",
                              .category = source.by == "folder" ? holder : ""});
  }
  const auto field = [](const std::string& name) { return name == "folder" ? "" : name; };
  return read_files(listing, {source.label.empty() ? "result" : source.label, field(source.group),
                              field(source.by)});
}

Dataset read_keypoint_table(const Path& file, const DataOptions& options) {
  LabelledTable table(file, {options.label, options.group, options.by});
  std::vector<Recording> recordings;
  try {
    recordings = read_keypoints(file);
  } catch (const PhotoError& error) {
    note("{} is read as plain numbers, not as keypoints: {}.", file, error.cause());
    return read_number_table(table, options);
  }

  DatasetBuilder builder;
  for (Recording& recording : recordings) {
    while (table.csv().line_number() < recording.line) table.csv().next();
    Sample sample =
        keypoint_sample(fmt::format("line {}", recording.line), std::move(recording.clip));
    sample.category = table.category();
    builder.add(std::move(sample), table.label(), table.group(), table.part());
  }
  Dataset data = builder.finish();
  data.numbers.resize(data.size(), 0);
  add_numbers(data, file, options);
  return data;
}

}  // namespace facespan
