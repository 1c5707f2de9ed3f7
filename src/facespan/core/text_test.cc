#include "facespan/core/text.h"

#include "facespan/core/testing.h"

namespace facespan {
namespace {

TEST(Text, NaturalOrderCountsNumbersAndIgnoresCase) {
  std::vector<std::string> names{"s10", "Zoe", "s2", "ada", "s02b", "s1"};
  std::ranges::sort(names, natural_less);
  EXPECT_THAT(names, testing::ElementsAre("ada", "s1", "s2", "s02b", "s10", "Zoe"));
}

RC_GTEST_PROP(Text, NaturalOrderAgreesWithArithmetic, (unsigned a, unsigned b)) {
  RC_ASSERT(natural_less("s" + std::to_string(a), "s" + std::to_string(b)) == (a < b));
}

RC_GTEST_PROP(Text, ExactlyOneOfTwoDifferentNamesComesFirst,
              (const std::string& a, const std::string& b)) {
  RC_ASSERT((natural_less(a, b) != natural_less(b, a)) == (a != b));
}

TEST(Text, NamesFromMacOsEqualTypedOnes) {
  EXPECT_EQ(clean_name(" Zoe\u0308 "), "Zo\u00eb");
  EXPECT_EQ(clean_name("Ada\u00a0King\u00a0"), "Ada King");
  EXPECT_EQ(fold_case("ZOE\u0308"), "zo\u00eb");
}

TEST(Text, ControlCharactersAreSpeltOut) {
  EXPECT_EQ(printable("a\x1b[2J\n李"), "a\\x1b[2J\\x0a李");
}

TEST(Text, ShellWordsAreQuotedOnlyWhenNeeded) {
  EXPECT_EQ(shell_word("a/b.jpg"), "a/b.jpg");
  EXPECT_EQ(shell_word("my $photos"), "'my $photos'");
}

TEST(Text, SuggestsOnlyCloseWords) {
  const std::vector<std::string> known{"ridge", "resize"};
  EXPECT_EQ(did_you_mean("rigde", known), "; did you mean 'ridge'?");
  EXPECT_EQ(did_you_mean("forest", known), "");
}

}  // namespace
}  // namespace facespan
