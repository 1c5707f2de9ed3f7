#pragma once

// Loading every library that some command needs would be half of a short command's time. So the
// code that uses one which few commands need is a plugin: the folder NAME_plugin of its module,
// built as libfacespan_NAME_plugin.so. Its function facespan_NAME_plugin() gives a table of its
// functions, a struct with that NAME as its `kName`.

#include <string_view>

namespace facespan {

// Throws InputError if the installation is damaged.
const void* load_plugin(std::string_view name);

// The plugin is loaded at the first call, and stays.
template <class Table>
const Table& plugin() {
  static const auto* const table = static_cast<const Table*>(load_plugin(Table::kName));
  return *table;
}

}  // namespace facespan
