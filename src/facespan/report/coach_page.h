#pragma once

// What the pages for a coach share. They hold their own pictures and have no scripts. Every text
// that a user may have written must go through markup_text().

#include <string>
#include <vector>

#include "facespan/core/files.h"

namespace facespan {

std::string tag(std::string_view name, std::string_view content, std::string_view style = "");

std::string table_of(const std::vector<std::string>& headings, const std::string& rows,
                     std::string_view style = "");

std::string as_sentence(std::string text);

// `title` is plain text, and `answer` and `body` are HTML.
void write_coach_page(const Path& file, std::string_view mark, const std::string& title,
                      const std::string& answer, const std::string& body);

}  // namespace facespan
