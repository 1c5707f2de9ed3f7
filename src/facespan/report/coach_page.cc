#include "facespan/report/coach_page.h"

#include <glib.h>

#include "facespan/core/installation.h"
#include "facespan/report/charts/svg.h"

namespace facespan {

std::string tag(std::string_view name, std::string_view content, std::string_view style) {
  return style.empty() ? fmt::format("<{0}>{1}</{0}>\n", name, content)
                       : fmt::format("<{0} class=\"{2}\">{1}</{0}>\n", name, content, style);
}

std::string table_of(const std::vector<std::string>& headings, const std::string& rows,
                     std::string_view style) {
  std::string head;
  for (const std::string& heading : headings) head += tag("th", heading);
  return tag("div", tag("table", tag("thead", tag("tr", head)) + tag("tbody", rows), style),
             "scroll");
}

std::string as_sentence(std::string text) {
  text[0] = g_ascii_toupper(text[0]);
  return text;
}

void write_coach_page(const Path& file, std::string_view mark, const std::string& title,
                      const std::string& answer, const std::string& body) {
  const Path folder = share_folder() / "report";
  write_file(file, fmt::format(fmt::runtime(read_file(folder / "practice.html")),
                               fmt::arg("mark", mark), fmt::arg("title", markup_text(title)),
                               fmt::arg("style", read_file(folder / "report.css") +
                                                     read_file(folder / "practice.css")),
                               fmt::arg("answer", answer), fmt::arg("body", body)));
}

}  // namespace facespan
