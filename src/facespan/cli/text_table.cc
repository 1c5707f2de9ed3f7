#include "facespan/cli/text_table.h"

#include <algorithm>

namespace facespan::cli {

void say_table(Context& context, const TextTable& rows) {
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column + 1 < rows[0].size(); ++column) {
    std::size_t width = 0;
    for (const auto& row : rows) width = std::max(width, row[column].size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      lines[i] += fmt::format("{:>{}}  ", rows[i][column], width);
    }
  }
  for (std::size_t i = 0; i < rows.size(); ++i) context.say("{}{}", lines[i], rows[i].back());
}

}  // namespace facespan::cli
