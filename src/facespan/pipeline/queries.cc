#include "facespan/pipeline/queries.h"

#include <fmt/ranges.h>

#include "facespan/data/clip_files.h"
#include "facespan/data/csv_file.h"
#include "facespan/data/keypoint_file.h"
#include "facespan/media/image_file.h"
#include "facespan/media/output_folder.h"
#include "facespan/pipeline/clip_reader.h"

namespace facespan {
namespace {

void add_photos(const Model& model, const Path& input, Queries& queries) {
  if (!model.takes_images()) {
    throw InputError("the model was trained on rows of numbers, so it cannot take {}; give a table",
                     input);
  }
  const PhotoListing listing =
      list_originals(input, model.clip_seconds > 0 ? Media::kPhotosAndVideos : Media::kPhotos);
  queries.passed_over = listing.passed_over;
  for (const auto& [path, relative] : listing.photos) {
    queries.all.push_back({.path = path, .relative = relative, .describe = [&model, path] {
                             // As a set of clips gives them to the stages on images.
                             const bool is_clip = model.clip_seconds > 0 && is_video(path);
                             return model.describe(
                                 is_clip ? VideoReader::frame_at(path, clip_seconds(path) / 2)
                                         : read_image_aloud(path));
                           }});
  }
  std::ranges::copy(listing.skipped, std::back_inserter(queries.skipped));
}

void add_clips(const Model& model, const Path& input, Queries& queries) {
  const Describer& describer = *model.describer;
  const PhotoListing listing = list_clips({&input, 1});
  queries.passed_over = listing.passed_over;
  std::ranges::copy(listing.skipped, std::back_inserter(queries.skipped));
  for (const auto& [path, relative] : listing.photos) {
    if (!has_keypoint_extension(path)) {
      queries.all.push_back({.path = path, .describe = [&describer, path] {
                               return describer.describe(describer.clips()->read(path));
                             }});
      continue;
    }
    try {
      for (const Recording& recording : read_keypoints(path)) {
        queries.all.push_back(
            {.path = path,
             .sample = recording.name,
             .describe = [&describer, clip = recording.clip] { return describer.describe(clip); }});
      }
    } catch (const PhotoError& error) {
      queries.skipped.push_back({path, error.cause()});
    }
  }
}

void add_named_columns(const Model& model, const Path& input, Queries& queries) {
  CsvFile csv(input, model.columns, "the model needs the columns that it was trained on");
  std::vector<int> columns;
  columns.reserve(model.columns.size());
  for (const std::string& name : model.columns) columns.push_back(csv.column({name}));
  while (csv.next()) {
    Vector values(columns.size());
    for (Index i = 0; i < values.size(); ++i) {
      values(i) = static_cast<float>(csv.number(columns[i]).value_or(NAN));
      if (!std::isfinite(values(i))) {
        throw csv.error("its '{}' is '{:.40}'; write a plain, finite number or remove the row",
                        model.columns[i], csv.cell(columns[i]));
      }
    }
    queries.all.push_back({.path = input,
                           .sample = fmt::format("line {}", csv.line_number()),
                           .describe = [values] { return values; }});
  }
}

void add_samples(const Model& model, const Path& input, const DataOptions& options,
                 Queries& queries) {
  const auto data = std::make_shared<const Dataset>(read_dataset(input, options));
  if (data->has_images() != model.takes_images() ||
      (!data->has_images() && data->numbers.cols() != model.form.width)) {
    throw InputError(
        "the model was trained on {}, which {} does not hold",
        model.takes_images() ? "images" : fmt::format("rows of {} numbers", model.form.width),
        input);
  }
  for (const Index row : data->all_rows()) {
    const Sample& sample = data->samples[row];
    Query query = sample.path.empty()
                      ? Query{input, sample.name, input.filename() / sample.name}
                      : Query{.path = sample.path, .relative = sample.path.filename()};
    query.describe = [&model, data, row]() -> Vector {
      return data->has_images() ? model.describe(data->image(row)) : Vector(data->numbers.row(row));
    };
    queries.all.push_back(std::move(query));
  }
  std::ranges::copy(data->skipped, std::back_inserter(queries.skipped));
}

}  // namespace

bool holds_samples(const Path& path) {
  return !std::filesystem::is_directory(path) &&
         (has_table_extension(path) || extension_of(path) == ".mat" ||
          extension_of(path) == ".npz");
}

Queries list_queries(const Model& model, const Path& input, const DataOptions& options) {
  Queries queries;
  if (model.takes_clips()) {
    add_clips(model, input, queries);
  } else if (!holds_samples(input)) {
    add_photos(model, input, queries);
  } else if (!model.takes_images() && !model.columns.empty() && has_table_extension(input)) {
    add_named_columns(model, input, queries);
  } else {
    add_samples(model, input, options, queries);
  }
  return queries;
}

}  // namespace facespan
