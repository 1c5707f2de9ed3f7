#include "facespan/data/csv_file.h"

#include "facespan/core/csv.h"
#include "facespan/core/testing.h"

namespace facespan {
namespace {

using Cells = std::vector<std::string>;

Cells first_row(const std::string& text) {
  const ScratchFolder scratch;
  write_file(scratch / "a.csv", text);
  CsvFile csv(scratch / "a.csv", {"a"}, "");
  Cells cells;
  for (int i = 0; (i > 0 || csv.next()) && i < std::ssize(csv.columns()); ++i)
    cells.push_back(csv.cell(i));
  return cells;
}

TEST(CsvFile, ReadsQuotesAsSpreadsheetsWriteThem) {
  EXPECT_EQ(first_row("a,b,c\n\"x,\"\"y\"\"\",,\"\"\n"), (Cells{"x,\"y\"", "", ""}));
  EXPECT_EQ(first_row("a;b\r\n \"two\r\nlines\" ;5\" tall\r\n"), (Cells{"two\nlines", "5\" tall"}));
  EXPECT_EQ(first_row("a\tb\tc\n\tx\t\n"), (Cells{"", "x", ""}));
  EXPECT_THAT([] { first_row("a|b\n1|\"2\"\"\n"); }, FailsWith("line 2: a quotation mark"));
}

RC_GTEST_PROP(CsvFile, ReadsWhatWasWritten, ()) {
  const auto inner =
      rc::gen::container<std::string>(rc::gen::elementOf(std::string("x ,;|\"\n\t")));
  const Cells cells{"x" + *inner + "x", "", "\"" + *inner + "\""};
  RC_ASSERT(first_row("a,b,c\n" + csv_row(cells)) == cells);
}

}  // namespace
}  // namespace facespan
