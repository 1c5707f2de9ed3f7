#include "facespan/cli/recipe.h"

#include <algorithm>

#include "facespan/core/error.h"
#include "facespan/core/toml.h"

namespace facespan::cli {
namespace {

std::string as_typed(const toml::node& value, const Path& path) {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto* whole = value.as_integer()) return fmt::format("{}", whole->get());
  if (const auto* number = value.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* flag = value.as_boolean()) return fmt::format("{}", flag->get());
  throw InputError(
      "{}, line {}: a recipe has no sections, and each option is a text in quotes, a number, true, "
      "false or a list of those",
      path, value.source().begin.line);
}

toml::table parse(const Path& path) {
  try {
    return toml::parse(read_file(path));
  } catch (const toml::parse_error& error) {
    throw InputError("{}, line {}: {}; a recipe is TOML, with lines such as: split = \"kfold:5\"",
                     path, error.source().begin.line, error.description());
  }
}

}  // namespace

std::vector<RecipeSetting> read_recipe(const Path& path) {
  std::vector<RecipeSetting> settings;
  for (const auto& [key, value] : parse(path)) {
    RecipeSetting setting{.option = std::string(key.str()),
                          .line = static_cast<int>(value.source().begin.line)};
    std::ranges::replace(setting.option, '_', '-');
    if (const toml::array* list = value.as_array()) {
      for (const toml::node& item : *list) setting.values.push_back(as_typed(item, path));
    } else {
      setting.values.push_back(as_typed(value, path));
    }
    settings.push_back(std::move(setting));
  }
  return settings;
}

}  // namespace facespan::cli
