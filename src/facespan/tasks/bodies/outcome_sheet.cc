#include "facespan/tasks/bodies/outcome_sheet.h"

#include <set>

#include "facespan/core/csv.h"
#include "facespan/core/text.h"
#include "facespan/data/cells.h"
#include "facespan/data/clip_files.h"
#include "facespan/data/csv_file.h"
#include "facespan/sport/throws.h"

namespace facespan {
namespace {

CsvFile open_sheet(const Path& path) { return {path, {"source"}, "it is no sheet of throws"}; }

bool is_measure(const std::string& column) {
  return position_of_measure(column) < std::ssize(throw_measures());
}

// One of facespan's own as it spells it, also if it was tidied into "Knee at dip".
std::string column_name(const std::string& heading, std::size_t position) {
  if (heading.empty()) return fmt::format("column {}", position + 1);
  std::string plain = fold_case(heading);
  std::ranges::replace(plain, ' ', '_');
  return OutcomeSheet::is_own_column(plain) ? plain : heading;
}

// As it will be written again.
std::string checked_cell(CsvFile& csv, int column) {
  const std::string name = column_name(csv.columns()[column], column);
  const std::string& text = csv.cell(column);
  if (text.empty() || means_no_value(text)) return text;
  if ((name == "result" || name == "seen") && !is_outcome(text))
    throw csv.error("its '{}' is '{:.40}'; write made, missed or nothing", name, text);
  if (!is_measure(name)) return unguarded(text);
  if (const std::optional<double> value = csv.number(column)) return fmt::format("{}", *value);
  throw csv.error("its '{}' is '{:.40}'; write a plain number, or nothing", name, text);
}

// The lines above the header, and the comments under it.
std::string remarks_in(const Path& path, const std::set<int>& row_lines) {
  std::string remarks;
  bool is_above = true;
  LineReader lines(path);
  for (std::string line; lines.next(line);) {
    const std::string folded = fold_case(line);
    is_above = is_above && (folded.find("source") == std::string::npos ||
                            folded.find("result") == std::string::npos);
    const bool is_comment = line.starts_with('#') && !row_lines.contains(lines.line_number());
    if ((is_above && !line.starts_with("sep=")) || is_comment) remarks += line + '\n';
  }
  return remarks;
}

}  // namespace

std::string OutcomeSheet::Row::cell(const std::string& column) const {
  const auto found = find(fold_case(column));
  return found == end() ? "" : found->second;
}

std::optional<ShotOutcome> OutcomeSheet::Row::outcome(const std::string& column) const {
  return outcome_named(cell(column));
}

OutcomeSheet::OutcomeSheet() : columns_{"file", "result", "player", "day", "source", "hand"} {
  for (const ThrowMeasure& measure : throw_measures()) columns_.push_back(measure.name);
  columns_.insert(columns_.end(), {"seen", "id"});
}

OutcomeSheet OutcomeSheet::read(const Path& path) {
  CsvFile csv = open_sheet(path);
  OutcomeSheet sheet;
  sheet.columns_ = csv.columns();
  for (std::size_t i = 0; i < sheet.columns_.size(); ++i) {
    if (!sheet.columns_[i].empty())
      csv.find_column({sheet.columns_[i]});  // It refuses two of one name.
    sheet.columns_[i] = column_name(sheet.columns_[i], i);
  }
  std::set<int> row_lines;
  while (csv.next()) {
    row_lines.insert(csv.line_number());
    Row& row = sheet.rows.emplace_back();
    for (int i = 0; i < std::ssize(sheet.columns_); ++i)
      row[fold_case(sheet.columns_[i])] = checked_cell(csv, i);
  }
  sheet.remarks_ = remarks_in(path, row_lines);
  return sheet;
}

bool OutcomeSheet::is_at(const Path& path) try {
  if (!has_table_extension(path) || !std::filesystem::is_regular_file(path)) return false;
  const CsvFile csv = open_sheet(path);
  return csv.find_column({"file"}) && csv.find_column({"result"});
} catch (const InputError&) {
  return false;
}

bool OutcomeSheet::is_own_column(const std::string& name) {
  static const OutcomeSheet kPlain;
  return std::ranges::count(kPlain.columns_, fold_case(name)) > 0;
}

void OutcomeSheet::add_column(const std::string& name) {
  if (std::ranges::count(columns_, fold_case(name), fold_case) == 0) columns_.push_back(name);
}

std::string OutcomeSheet::text() const {
  std::string text = remarks_ + csv_row(columns_);
  std::vector<std::string> cells(columns_.size());
  for (const Row& row : rows) {
    std::ranges::transform(columns_, cells.begin(), std::bind_front(&Row::cell, &row));
    text += csv_row(cells);
  }
  return text;
}

}  // namespace facespan
