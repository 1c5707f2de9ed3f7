#include "facespan/data/part.h"

#include <map>
#include <string>

#include "facespan/core/text.h"

namespace facespan {

std::optional<Part> part_named(std::string_view name) {
  using enum Part;
  static const std::map<std::string, Part> kParts{
      {"train", kTraining},   {"training", kTraining},     {"val", kValidation},
      {"valid", kValidation}, {"validation", kValidation}, {"publictest", kValidation},
      {"test", kTest},        {"testing", kTest},          {"privatetest", kTest}};
  const auto found = kParts.find(fold_case(name));
  return found == kParts.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace facespan
