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

TEST(Text, NamesThatLookAlikeAreShownAlike) {
  for (const char* name :
       {"Ada  King", "Ada\u2009King", "Ada\u3000King", "Ada \u200b King", "A\u00adda King\u200b",
        "\ufeffAda King", "\u202aAda King\u202c", "\u200d Ada \u200c King", "Ada\u3164King"}) {
    EXPECT_EQ(clean_name(name), "Ada King");
  }
  EXPECT_EQ(clean_name("\u200b\u200d \ufe0f"), "");
}

TEST(Text, JoinersStayInANameButNotInItsKey) {
  const std::vector<std::pair<std::string, std::string>> names{
      {"علی\u200cرضا", "علیرضا"}, {"ശര്\u200d", "ശര്"}, {"👩\u200d🚀", "👩🚀"}, {"❤\ufe0f", "❤"}};
  for (const auto& [joined, plain] : names) {
    EXPECT_EQ(clean_name(joined), joined);
    EXPECT_EQ(fold_case(joined), plain);
  }
}

RC_GTEST_PROP(Text, WhatCannotBeSeenNeverChangesAKey, ()) {
  const auto run_of = [](const std::vector<std::string>& parts) {
    std::string run;
    for (const auto& part :
         *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(parts)))
      run += part;
    return run;
  };
  const std::vector<std::string> unseen{"\u200b", "\u200c", "\u200d", "\u200e", "\u2060", "\ufe0f"};
  std::vector<std::string> blank{" ", "\u00a0", "\u2003", "\u2028", "\u2800"};
  blank.insert(blank.end(), unseen.begin(), unseen.end());
  const std::string name = clean_name(run_of(blank) + "Zoe" + run_of(unseen) + "\u0308" +
                                      run_of(blank) + " Li" + run_of(blank));
  RC_ASSERT(fold_case(name) == "zo\u00eb li");
  RC_ASSERT(clean_name(name) == name);
}

TEST(Text, ANameInALegacyEncodingIsRefused) {
  EXPECT_THAT([] { clean_name("Ren\xe9"); }, FailsWith(R"('Ren\xe9' is not UTF-8)"));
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
