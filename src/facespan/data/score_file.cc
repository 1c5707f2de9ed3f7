#include "facespan/data/score_file.h"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <sstream>
#include <unordered_map>

#include "facespan/core/advice.h"
#include "facespan/core/text.h"
#include "facespan/data/score_columns.h"

namespace facespan {
namespace {

// "7" for "007", "7.0" and "7,0". One column is often saved as text, and the other as numbers.
std::string plain_name(std::string name) {
  std::string number = name;
  std::ranges::replace(number, ',', '.');
  name = as_whole_number(number).value_or(name);
  if (name.empty() || name.find_first_not_of("0123456789") != std::string::npos) return name;
  return name.substr(std::min(name.find_first_not_of('0'), name.size() - 1));
}

// Numbers the names of both sides in the order in which they come, however they were typed.
class Numbering {
 public:
  explicit Numbering(Path path) : path_(std::move(path)) {}

  int of(int side, const std::string& typed) {
    if (const auto known = by_text_[side].find(typed); known != by_text_[side].end())
      return known->second;
    const std::string name = clean_name(typed);
    const auto [entry, is_new] = by_key_.try_emplace(spelling_key(plain_name(name)), names.size());
    if (is_new) names.push_back(as_whole_number(name).value_or(name));
    const std::string& first = spellings_[side].try_emplace(entry->second, name).first->second;
    if (spelling_key(as_whole_number(first).value_or(first)) !=
        spelling_key(as_whole_number(name).value_or(name))) {
      throw InputError(
          "{} has both '{}' and '{}' in one column, which may or may not be the same; write each "
          "name in one way, or tell them apart by a letter",
          path_, first, name);
    }
    return by_text_[side][typed] = entry->second;
  }

  bool has_disjoint_sides() const {
    return !names.empty() && spellings_[0].size() + spellings_[1].size() == names.size();
  }

  std::vector<std::string> names;

 private:
  Path path_;
  std::array<std::unordered_map<std::string, int>, 2> by_text_;
  std::array<std::unordered_map<int, std::string>, 2> spellings_;
  std::unordered_map<std::string, int> by_key_;
};

class ScoreCollector {
 public:
  explicit ScoreCollector(const Path& path) : file{.path = path}, people(path), categories(path) {}

  void add(const ListedScore& listed) {
    if (std::isnan(listed.score)) {
      ++file.failures;
    } else {
      file.scores.push_back(listed);
    }
  }

  ScoreFile finish() && {
    const auto is_finite = [](const ListedScore& listed) { return std::isfinite(listed.score); };
    if (std::ranges::none_of(file.scores, is_finite))
      throw InputError("{} has no score in it", file.path);
    file.has_disjoint_sides =
        people.has_disjoint_sides() && std::ranges::none_of(file.scores, &ListedScore::genuine);
    unite_people();
    file.categories = categories.names;
    std::ranges::sort(file.categories, natural_less);
    std::vector<int> places;
    places.reserve(categories.names.size());
    for (const std::string& name : categories.names)
      places.push_back(std::ranges::lower_bound(file.categories, name, natural_less) -
                       file.categories.begin());
    for (ListedScore& listed : file.scores) {
      for (int& category : listed.categories) category = category < 0 ? -1 : places[category];
    }
    return std::move(file);
  }

  ScoreFile file;
  Numbering people;
  Numbering categories;

 private:
  // Beside a label, the names may be those of photos. Two that are a true pair are one person's.
  void unite_people() {
    if (people.names.empty()) return;
    std::vector<int> parent(people.names.size());
    std::iota(parent.begin(), parent.end(), 0);
    const auto root = [&](int i) {
      while (parent[i] != i) i = parent[i] = parent[parent[i]];
      return i;
    };
    for (const ListedScore& listed : file.scores) {
      if (listed.genuine) parent[root(listed.people[0])] = root(listed.people[1]);
    }
    for (ListedScore& listed : file.scores)
      std::ranges::transform(listed.people, listed.people.begin(), root);
    for (int i = 0; i < std::ssize(parent); ++i) file.people += parent[i] == i ? 1 : 0;
  }
};

CsvFile open_score_table(const Path& path) {
  return {path, ScoreColumns::score_names(), "start it with a line such as \"score,label\""};
}

bool is_score_table(const Path& path, const LabelSource& source) try {
  CsvFile csv = open_score_table(path);
  if (!source.label.empty() && !find_sides(csv, source.label)) return true;  // To say so.
  const ScoreColumns columns = ScoreColumns::of(csv, source.label);
  const bool lists_images = csv.find_column({"path", "pixels"}).has_value();
  return columns.people || csv.columns().size() == 2 || (columns.label && !lists_images);
} catch (const InputError&) {
  return false;
}

double number_or_none(CsvFile& csv, int column) {
  if (const std::optional<double> number = csv.number(column)) return *number;
  if (is_blank(csv.cell(column))) return NAN;
  throw csv.error("its '{}' is '{:.40}'; write a number, or nothing if there is none",
                  csv.columns()[column], csv.cell(column));
}

bool is_genuine(const CsvFile& csv, const ScoreColumns& columns, std::array<int, 2> people) {
  const bool is_one = columns.people && people[0] == people[1];
  if (!columns.label) return is_one;
  const std::string& label = csv.filled_cell(*columns.label);
  const std::optional<bool> truth = truth_in(label);
  if (!truth) {
    throw csv.error(
        "its '{}' is '{:.40}'; beside a score, write 1 for one person and 0 for two. If this is a "
        "table of features, give {}",
        csv.columns()[*columns.label], label, option_text("pipeline"));
  }
  if (is_one && !*truth)
    throw csv.error("its label says two people, but it names one twice; mend the row");
  return *truth;
}

// For each side, the category that the columns of `by` give it.
class CategoryColumns {
 public:
  CategoryColumns(const CsvFile& csv, const std::string& by) {
    if (by.empty()) return;
    for (const std::string& name : find_sides(csv, by) ? CsvFile::Names{by} : listed_columns(by)) {
      const std::optional<ColumnPair> sides = find_sides(csv, name);
      if (!sides) csv.column({name});  // It throws, with a hint.
      columns_.emplace_back(sides.value(), Numbering(csv.path()));
    }
  }

  bool empty() const { return columns_.empty(); }

  std::string of(const CsvFile& csv, int side) {
    std::vector<std::string> values;
    for (auto& [sides, known] : columns_) {
      const std::string& cell = csv.cell(sides[side]);
      const int value = known.of(side, cell.empty() || means_no_value(cell) ? kNoCategory : cell);
      values.push_back(known.names[value]);
    }
    return category_of(values);
  }

 private:
  std::vector<std::pair<ColumnPair, Numbering>> columns_;
};

ScoreFile read_score_table(const Path& path, const LabelSource& source) {
  CsvFile csv = open_score_table(path);
  const ScoreColumns columns = ScoreColumns::of(csv, source.label);
  if (!columns.label && !columns.people) {
    throw InputError(
        "{} does not say which scores are of one person; add a column 'label' of 1 and 0, or "
        "'reference_id' and 'probe_id', or name the column with {}",
        path, option_text("label"));
  }
  CategoryColumns categories(csv, source.by);

  ScoreCollector collector(path);
  collector.file.kind = columns.kind;
  while (csv.next()) {
    ListedScore listed{number_or_none(csv, columns.score)};
    for (const int side : {0, 1}) {
      if (columns.people)
        listed.people[side] = collector.people.of(side, csv.filled_cell((*columns.people)[side]));
      if (columns.qualities)
        listed.quality = std::fmin(listed.quality, number_or_none(csv, (*columns.qualities)[side]));
      if (!categories.empty())
        listed.categories[side] = collector.categories.of(side, categories.of(csv, side));
    }
    listed.genuine = is_genuine(csv, columns, listed.people);
    collector.add(listed);
  }
  return std::move(collector).finish();
}

// The rest is for lines with no header, as bob writes them: "LABEL SCORE", "CLAIMED REAL PROBE
// SCORE" or "CLAIMED MODEL REAL PROBE SCORE".

using Fields = std::vector<std::string>;

// Those of the next line that has any and is no comment.
Fields next_fields(LineReader& lines) {
  Fields fields;
  for (std::string line; fields.empty() && lines.next(line);) {
    if (line.starts_with('#')) continue;
    // Where something else parts the fields, a comma within one marks decimals.
    if (line.find_first_of("; \t") > line.find_last_not_of(" \t"))
      std::ranges::replace(line, ',', ' ');
    std::ranges::replace(line, ';', ' ');
    std::istringstream stream(line);
    for (std::string field; stream >> field;) {
      if (field.ends_with(',')) field.pop_back();
      fields.push_back(field);
    }
  }
  return fields;
}

std::optional<double> score_in(std::string text) {
  std::ranges::replace(text, ',', '.');
  if (text.starts_with('+')) text.erase(0, 1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && *end == '\0' ? std::optional(value) : std::nullopt;
}

bool is_score_line(const Fields& fields) {
  if (fields.size() == 2)
    return (truth_in(fields[0]) && score_in(fields[1])) ||
           (score_in(fields[0]) && truth_in(fields[1]));
  return (fields.size() == 4 || fields.size() == 5) && score_in(fields.back());
}

bool is_score_list(const Path& path) try {
  LineReader lines(path);
  const Fields first = next_fields(lines);
  const Fields second = next_fields(lines);
  return is_score_line(first) && is_score_line(second) && first.size() == second.size();
} catch (const InputError&) {
  return false;
}

// Whether there is a header that names a set's labels: pandas numbers the other columns.
bool is_labelled_table(const Path& path) try {
  const LabelledTable table(path, {});
  return true;
} catch (const InputError&) {
  return false;
}

// Of two fields, the first, unless a line shows that it is the score.
int place_of_label(const Path& path) {
  LineReader lines(path);
  for (Fields fields = next_fields(lines); fields.size() == 2; fields = next_fields(lines)) {
    const bool first_is = truth_in(fields[0]).has_value();
    if (first_is != truth_in(fields[1]).has_value()) return first_is ? 0 : 1;
  }
  return 0;
}

ScoreFile read_score_list(const Path& path, const LabelSource& source) {
  refuse_given(
      {{"label", !source.label.empty()}, {"by", !source.by.empty()}},
      fmt::format("names a column, but {} has no header; save it as a CSV with one", path));
  const int label = place_of_label(path);
  LineReader lines(path);
  ScoreCollector collector(path);
  Fields fields = next_fields(lines);
  for (const std::size_t count = fields.size(); !fields.empty(); fields = next_fields(lines)) {
    const bool is_whole = fields.size() == count;
    const std::optional<double> score =
        is_whole ? score_in(fields[count - 1 - label]) : std::nullopt;
    if (!score || (count == 2 && !truth_in(fields[label]))) {
      throw InputError("{}, line {}: write {}, as in the lines above", path, lines.line_number(),
                       count == 2 ? "a label of 1 or -1 and a score"
                                  : fmt::format("{} names and a score", count - 1));
    }
    ListedScore listed{*score};
    if (count > 2)
      listed.people = {collector.people.of(0, fields[0]),
                       collector.people.of(1, fields[count - 3])};
    listed.genuine = count > 2 ? listed.people[0] == listed.people[1] : *truth_in(fields[label]);
    collector.add(listed);
  }
  return std::move(collector).finish();
}

}  // namespace

bool holds_scores(const Path& path, const LabelSource& source) {
  std::error_code absent;
  return std::filesystem::is_regular_file(path, absent) &&
         (is_score_table(path, source) ||
          (is_score_list(path) && source.label.empty() && !is_labelled_table(path)));
}

ScoreFile read_scores(const Path& path, const LabelSource& source) {
  const bool is_list = !is_score_table(path, source) && is_score_list(path);
  return is_list ? read_score_list(path, source) : read_score_table(path, source);
}

}  // namespace facespan
