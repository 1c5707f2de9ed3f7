#include "facespan/core/words.h"

#include <fmt/ranges.h>
#include <unicode/normalizer2.h>
#include <unicode/translit.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <memory>
#include <sstream>

#include "facespan/core/text.h"

namespace facespan {
namespace {

// A transliterator is for one thread.
template <bool kGerman>
std::string plain(const std::string& word) {
  const bool is_ascii = std::ranges::all_of(word, [](unsigned char byte) { return byte < 128; });
  std::string result = word;
  if (is_ascii) {
    for (char& letter : result) letter = static_cast<char>(u_tolower(letter));
    return result;
  }
  thread_local const std::unique_ptr<icu::Transliterator> folding = [] {
    UErrorCode status = U_ZERO_ERROR;
    return std::unique_ptr<icu::Transliterator>(icu::Transliterator::createInstance(
        kGerman ? "de-ASCII" : "NFKD; [:Mn:] Remove; NFC; Latin-ASCII", UTRANS_FORWARD, status));
  }();
  if (!folding) throw std::runtime_error("ICU lacks its data");
  icu::UnicodeString text = icu::UnicodeString::fromUTF8(fold_case(word));
  folding->transliterate(text);
  result.clear();
  return text.toUTF8String(result);
}

bool stands_alone(UChar32 letter) {
  UErrorCode status = U_ZERO_ERROR;
  const UScriptCode script = uscript_getScript(letter, &status);
  // Korean has spaces, but joins its particles to a name.
  return uscript_breaksBetweenLetters(script) != 0 || script == USCRIPT_HANGUL;
}

// Unicode's rules for running text keep "Ada's", "ada_2019" and "AdaLovelace" whole. In a file's
// name they are several words.
bool breaks_between(UChar32 before, UChar32 letter) {
  return u_isdigit(before) != u_isdigit(letter) || (u_islower(before) && u_isupper(letter)) ||
         stands_alone(before) || stands_alone(letter);
}

std::string run_together(const std::vector<std::string>& words) {
  return fmt::to_string(fmt::join(words, ""));
}

bool stands_in(const std::vector<std::string>& spellings, const Words& text) {
  for (const std::string& spelling : spellings) {
    for (auto first = text.begin(); first != text.end(); ++first) {
      std::string_view rest = spelling;
      for (auto word = first; word != text.end() && rest.starts_with(*word); ++word)
        rest.remove_prefix(word->size());
      if (rest.empty()) return true;
    }
  }
  return false;
}

}  // namespace

Words words_of(const std::string& text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString letters = icu::Normalizer2::getNFKCInstance(status)->normalize(
      icu::UnicodeString::fromUTF8(text), status);
  Words words;
  UChar32 before = 0;  // Zero between words.
  for (int i = 0; i < letters.length(); i = letters.moveIndex32(i, 1)) {
    const UChar32 letter = letters.char32At(i);
    if (u_hasBinaryProperty(letter, UCHAR_DEFAULT_IGNORABLE_CODE_POINT)) continue;
    const bool is_accent = before != 0 && (U_GET_GC_MASK(letter) & U_GC_M_MASK) != 0;
    if (!is_accent && !u_isalnum(letter)) {
      before = 0;
      continue;
    }
    if (!is_accent && (before == 0 || breaks_between(before, letter))) words.emplace_back();
    icu::UnicodeString(letter).toUTF8String(words.back());
    if (!is_accent) before = letter;
  }
  std::ranges::transform(words, words.begin(), plain<false>);
  return words;
}

NamePattern::NamePattern(const std::string& name) {
  for (const std::string& spelling : {name, plain<true>(name)}) {  // "Müller" is also "Mueller".
    std::vector<std::string> parts;
    std::istringstream apart(spelling);
    for (std::string part; apart >> part;) parts.push_back(run_together(words_of(part)));
    if (run_together(parts).empty()) continue;
    parts_.insert(parts_.end(), parts.begin(), parts.end());
    std::ranges::copy_if(words_of(spelling), std::back_inserter(parts_),
                         [](const std::string& word) { return word.size() > 3; });
    spellings_.push_back(run_together(parts));
    std::ranges::rotate(parts, parts.end() - 1);
    spellings_.push_back(run_together(parts));
  }
  std::erase_if(parts_,
                [](const std::string& part) { return part.size() < 3 || u_isdigit(part[0]); });
}

bool NamePattern::is_spelt_in(const Words& text) const { return stands_in(spellings_, text); }

bool NamePattern::has_part_in(const Words& text) const {
  return is_spelt_in(text) || stands_in(parts_, text);
}

bool NamePattern::is_hinted_in(const Words& text) const {
  const std::string letters = run_together(text);
  return std::ranges::any_of(
      parts_, [&](const std::string& part) { return letters.find(part) != std::string::npos; });
}

}  // namespace facespan
