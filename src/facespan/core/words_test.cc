#include "facespan/core/words.h"

#include <gmock/gmock.h>

namespace facespan {
namespace {

TEST(NamePattern, FindsANameHoweverAPathSpellsIt) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> spellings{
      {"José Müller",
       {"José Müller’s party", "Geburtstag–José Müller", "Jose Muller", "jose_mueller_2019.jpg",
        "WithJoseMuller", "JOSEMULLER", "Müller, José", "Jose\u0301 Mu\u0308ller",
        "\xff/jose muller"}},
      {"张伟", {"张伟的生日", "给张伟大家", "张 伟"}},
      {"김철수", {"김철수의 생일"}},
      {"Łukasz O’Brien", {"lukasz o'brien", "Lukasz OBrien"}},
      {"Σοφία", {"ΣΟΦΙΑ 2019"}},
      {"山田 太郎", {"山田太郎さん"}}};
  for (const auto& [name, paths] : spellings) {
    for (const std::string& path : paths)
      EXPECT_TRUE(NamePattern(name).is_spelt_in(words_of(path))) << path;
  }
}

TEST(NamePattern, TakesAPartOfAWordOnlyAsAHint) {
  for (const auto& [name, path] :
       {std::pair{"May", "Mayfair"}, {"José Müller", "Müllers"}, {"Jean-Luc", "jeans"}}) {
    EXPECT_FALSE(NamePattern(name).is_spelt_in(words_of(path))) << path;
    EXPECT_TRUE(NamePattern(name).is_hinted_in(words_of(path))) << path;
  }
  EXPECT_FALSE(NamePattern("张伟").is_hinted_in(words_of("李娜的生日")));
  EXPECT_FALSE(NamePattern("🙂").is_spelt_in(words_of("a")));
}

}  // namespace
}  // namespace facespan
