#pragma once

#include <map>

#include "facespan/core/files.h"
#include "facespan/sport/outcome.h"

namespace facespan {

inline const Path kOutcomesSheet = "outcomes.csv";

// The table of throws that facespan writes and a coach edits. It keeps whatever they typed.
class OutcomeSheet {
 public:
  // The cells by their columns' names, in lower case.
  struct Row : std::map<std::string, std::string> {
    std::string cell(const std::string& column) const;  // Empty if there is none.
    std::optional<ShotOutcome> outcome(const std::string& column) const;
    bool is_corrected() const { return outcome("result") != outcome("seen"); }
  };

  OutcomeSheet();  // With no rows.

  // Throws InputError, with the line, for a result or a measure that cannot be understood.
  static OutcomeSheet read(const Path& path);

  // Whether the file is one, going by its header.
  static bool is_at(const Path& path);

  static bool is_own_column(const std::string& name);
  const std::vector<std::string>& columns() const { return columns_; }
  void add_column(const std::string& name);  // Unless it is there.

  std::string text() const;

  std::vector<Row> rows;

 private:
  std::vector<std::string> columns_;
  std::string remarks_;  // The lines that are no rows, such as a title.
};

}  // namespace facespan
