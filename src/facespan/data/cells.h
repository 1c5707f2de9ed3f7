#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "facespan/core/files.h"

// What the text in a cell of a user's table or list stands for, alike in every kind of them.
namespace facespan {

// As pandas, R, databases and spreadsheets write an empty cell.
bool means_no_value(const std::string& text);

// Empty, invisible or one of those.
bool is_blank(const std::string& text);

// The category of the samples whose cell for it is blank.
inline const std::string kNoCategory = "(not given)";

// "3" for "3.0" and "3.00E+00", which is how a column of floats is saved.
std::optional<std::string> as_whole_number(const std::string& name);

// "sex" and "age" for "sex, age": the columns whose values together make a category.
std::vector<std::string> listed_columns(const std::string& names);

// The category of a sample that has these values in those columns.
std::string category_of(const std::vector<std::string>& values);

// Equal for the ways in which one name gets typed. `name` must be clean.
std::string spelling_key(const std::string& name);

// Gives each name the spelling in which it first came.
class Spellings {
 public:
  const std::string& of(const std::string& name);  // `name` must be clean.

 private:
  std::map<std::string, std::string> first_;
};

// Empty unless all of `text` is a finite number, with a decimal point.
std::optional<float> strict_number(std::string_view text);

// The file that `text` names, starting from `folder`. Windows parts folders with backslashes, and
// macOS writes accents apart from their letters. It may be a file: URI, as from path_cell().
Path listed_path(const Path& folder, std::string text);

}  // namespace facespan
