#include "facespan/data/labelled_table.h"

#include <algorithm>
#include <vector>

#include "facespan/core/advice.h"
#include "facespan/core/text.h"
#include "facespan/data/clip_files.h"
#include "facespan/media/image_file.h"

namespace facespan {
namespace {

using Names = std::vector<std::string>;

Names label_names(const LabelSource& source) {
  if (!source.label.empty()) return {source.label};
  return {"label", "class", "emotion", "person", "name", "action", "result", "outcome", "made"};
}

Names header_keys(const LabelSource& source) {
  Names keys = label_names(source);
  if (!source.label.empty() || source.by.empty()) return keys;
  keys.push_back(source.by);
  if (const Names columns = listed_columns(source.by); columns.size() > 1)
    keys.insert(keys.end(), columns.begin(), columns.end());
  return keys;
}

std::optional<int> find_path_column(const CsvFile& csv) {
  if (csv.find_column({"pixels"})) return std::nullopt;
  if (const std::optional<int> named = csv.find_column({"path"})) return named;
  for (int column = 0; column < std::ssize(csv.columns()); ++column) {
    if (has_photo_extension(csv.cell(column)) || has_clip_extension(csv.cell(column)))
      return column;
  }
  return std::nullopt;
}

}  // namespace

LabelledTable::LabelledTable(const Path& path, const LabelSource& source)
    : csv_(path, header_keys(source),
           "add a first line such as \"path,label\", or name the column of labels with " +
               option_text("label")) {
  if (!csv_.next()) throw InputError("{} has a header but no rows", path);
  path_column_ = find_path_column(csv_);
  has_labels_ = csv_.find_column(label_names(source)).has_value();
  label_column_ = *csv_.find_column(header_keys(source));
  says_made_ = source.label.empty() && fold_case(label_column_name()) == "made";
  if (label_column_ == path_column_) {
    throw InputError("the column '{}' of {} holds paths; name the column of labels with {}",
                     label_column_name(), path, option_text("label"));
  }
  const auto column_for = [&](const std::string& name) -> std::optional<int> {
    const bool is_folder = path_column_ && name == "folder" && !csv_.find_column({"folder"});
    return name.empty() || is_folder ? std::nullopt : std::optional(csv_.column({name}));
  };
  group_column_ = column_for(source.group);
  if (source.by.find(',') == std::string::npos || csv_.find_column({source.by})) {
    if (const std::optional<int> column = column_for(source.by)) category_columns_ = {*column};
  } else {
    for (const std::string& name : listed_columns(source.by))
      category_columns_.push_back(csv_.column({name}));
  }
  part_column_ = csv_.find_column({"usage", "split"});
  if (part_column_ && csv_.number(*part_column_)) part_column_.reset();  // A measurement.
}

bool LabelledTable::describes_samples(int column) const {
  return column == label_column_ || column == group_column_ || column == part_column_;
}

std::string LabelledTable::label() {
  if (!has_labels_) return category();
  std::string name = spelling_in(label_column_);
  if (!says_made_) return name;
  static const std::map<std::string, std::string> kOutcomes{{"1", "made"},       {"true", "made"},
                                                            {"yes", "made"},     {"0", "missed"},
                                                            {"false", "missed"}, {"no", "missed"}};
  const auto outcome = kOutcomes.find(fold_case(name));
  return outcome == kOutcomes.end() ? name : outcome->second;
}

std::string LabelledTable::group() { return group_column_ ? spelling_in(*group_column_) : ""; }

std::string LabelledTable::category() {
  Names values;
  for (const int column : category_columns_)
    values.push_back(is_blank(csv_.cell(column)) ? kNoCategory : spelling_in(column));
  return category_of(values);
}

Part LabelledTable::part() const {
  if (!part_column_) return Part::kTraining;
  if (const std::optional<Part> part = part_named(csv_.cell(*part_column_))) return *part;
  throw csv_.error("its '{}' is '{}'; write train, validation or test, or rename the column",
                   csv_.columns()[*part_column_], csv_.cell(*part_column_));
}

std::string LabelledTable::spelling_in(int column) {
  std::string name = clean_name(csv_.filled_cell(column));
  if (name.empty() || means_no_value(name)) {
    throw csv_.error("its '{}' is '{}', which stands for no value; fill it in or remove the row",
                     csv_.columns()[column], name);
  }
  name = as_whole_number(name).value_or(name);
  return spellings_[column].of(name);
}

}  // namespace facespan
