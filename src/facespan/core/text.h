#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace facespan {

// The order in which people count: "s2" before "s10". Letter case only breaks ties.
bool natural_less(std::string_view left, std::string_view right);

bool is_utf8(std::string_view text);

// A name as it is stored and shown: accents composed (macOS spells file names with them apart), one
// plain space between words, and nothing invisible but what shapes letters and emoji. Throws
// InputError if it is not UTF-8, as any guess at its letters could make two people one.
std::string clean_name(std::string_view name);

// Equal for texts that differ only in letter case, in how their accents are encoded, or in
// characters that cannot be seen.
std::string fold_case(std::string_view text);

// `text` with its control characters spelt out, so that it cannot steer a terminal, and likewise
// the bytes that are not UTF-8.
std::string printable(std::string_view text);

// `text` as one word of a shell command, in quotes if it needs them.
std::string shell_word(const std::string& text);

// "; did you mean 'ridge'?" if one of `known` is close to `word`, else "".
std::string did_you_mean(std::string_view word, std::span<const std::string> known);

// To one of so many steps in a unit, for output. Further digits would be noise, and would differ
// between processors.
double rounded(double value, double steps = 1e5);

// Likewise, to six significant digits.
double significant(double value);

// "1 photo", "2 photos". `plural` is for nouns that do not just take an s.
std::string counted(std::int64_t count, std::string_view noun, std::string_view plural = {});

}  // namespace facespan
