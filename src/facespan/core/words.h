#pragma once

// Finding a name in a text, such as a path, however either is spelt.

#include <string>
#include <vector>

namespace facespan {

// Its runs of letters and of digits, in lower case and without accents: "jose", "muller" and "2019"
// of "JoséMüller_2019". In scripts that write no spaces, each letter counts as a word.
using Words = std::vector<std::string>;
Words words_of(const std::string& text);

class NamePattern {
 public:
  explicit NamePattern(const std::string& name);

  // Whether the whole name stands there as words, apart or run together, or with its last part
  // first.
  bool is_spelt_in(const Words& text) const;

  bool has_part_in(const Words& text) const;  // Such as the surname, as a whole word.

  // Whether any part of it does, even within a word.
  bool is_hinted_in(const Words& text) const;

 private:
  std::vector<std::string> spellings_;
  std::vector<std::string> parts_;
};

}  // namespace facespan
