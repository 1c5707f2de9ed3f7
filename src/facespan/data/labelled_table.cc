#include "facespan/data/labelled_table.h"

#include <vector>

#include "facespan/core/text.h"
#include "facespan/media/image_file.h"

namespace facespan {
namespace {

using Names = std::vector<std::string>;

Names label_names(const LabelSource& source) {
  if (!source.label.empty()) return {source.label};
  return {"label", "class", "emotion", "person", "name"};
}

std::optional<int> find_path_column(const CsvFile& csv) {
  if (csv.find_column(Names{"pixels"})) return std::nullopt;
  if (const std::optional<int> named = csv.find_column(Names{"path"})) return named;
  for (int column = 0; column < std::ssize(csv.columns()); ++column) {
    if (has_photo_extension(csv.cell(column))) return column;
  }
  return std::nullopt;
}

}  // namespace

LabelledTable::LabelledTable(const Path& path, const LabelSource& source)
    : csv_(path, label_names(source),
           "add a first line such as \"path,label\", or name the column of labels with --label") {
  if (!csv_.next()) throw InputError("{} has a header but no rows", path);
  path_column_ = find_path_column(csv_);
  label_column_ = *csv_.find_column(label_names(source));
  if (label_column_ == path_column_) {
    throw InputError("the column '{}' of {} holds paths; name the column of labels with --label",
                     label_column_name(), path);
  }
  const bool by_folder =
      path_column_ && source.group == "folder" && !csv_.find_column(Names{"folder"});
  if (!source.group.empty() && !by_folder) group_column_ = csv_.column(source.group);
  part_column_ = csv_.find_column(Names{"usage", "split"});
  if (part_column_ && !part_named(csv_.cell(*part_column_))) part_column_.reset();
}

bool LabelledTable::describes_samples(int column) const {
  return column == label_column_ || column == group_column_ || column == part_column_;
}

std::string LabelledTable::label() { return spelling_in(label_column_); }

std::string LabelledTable::group() { return group_column_ ? spelling_in(*group_column_) : ""; }

Part LabelledTable::part() const {
  if (!part_column_) return Part::kTraining;
  if (const std::optional<Part> part = part_named(csv_.cell(*part_column_))) return *part;
  throw csv_.error("its '{}' is '{}'; write train, validation or test",
                   csv_.columns()[*part_column_], csv_.cell(*part_column_));
}

std::string LabelledTable::spelling_in(int column) {
  const std::string name = clean_name(csv_.filled_cell(column));
  // In a set of handwritten letters, "a" and "A" are two classes.
  const std::string key = name.size() == 1 ? name : fold_case(name);
  return spellings_.try_emplace({column, key}, name).first->second;
}

}  // namespace facespan
