#include <glib.h>
#include <matio.h>

#include <memory>
#include <optional>

#include "facespan/core/error.h"
#include "facespan/data/arrays_plugin/readers.h"

namespace facespan {
namespace {

Array::Decoder decoder_for(matio_classes type) {
  switch (type) {
    case MAT_C_DOUBLE:
      return decode_as<double>;
    case MAT_C_SINGLE:
      return decode_as<float>;
    case MAT_C_INT8:
      return decode_as<std::int8_t>;
    case MAT_C_UINT8:
      return decode_as<std::uint8_t>;
    case MAT_C_INT16:
      return decode_as<std::int16_t>;
    case MAT_C_UINT16:
      return decode_as<std::uint16_t>;
    case MAT_C_INT32:
      return decode_as<std::int32_t>;
    case MAT_C_UINT32:
      return decode_as<std::uint32_t>;
    case MAT_C_INT64:
      return decode_as<std::int64_t>;
    case MAT_C_UINT64:
      return decode_as<std::uint64_t>;
    default:
      return nullptr;
  }
}

// The text in a cell of a cell array, which MATLAB stores in UTF-16 and SciPy in UTF-8.
std::string text_of(const matvar_t* cell) {
  if (!cell || cell->class_type != MAT_C_CHAR || !cell->data) return "";
  if (cell->data_size == 1) return {static_cast<const char*>(cell->data), cell->nbytes};
  g_autofree gchar* text =
      g_utf16_to_utf8(static_cast<const gunichar2*>(cell->data),
                      static_cast<glong>(cell->nbytes / 2), nullptr, nullptr, nullptr);
  return text ? text : "";
}

// matio reports damage only to its log, and hands over what it had read by then.
thread_local bool found_damage = false;

void log_damage(int level, const char* /*message*/) {
  if (level == MATIO_LOG_LEVEL_ERROR || level == MATIO_LOG_LEVEL_CRITICAL ||
      level == MATIO_LOG_LEVEL_WARNING)
    found_damage = true;
}

std::optional<Array> read_variable(const Path& path, mat_t* file, matvar_t* variable) {
  Array array{.name = variable->name ? variable->name : "",
              .shape = {variable->dims, variable->dims + variable->rank},
              .column_major = true,
              .decoder = decoder_for(variable->class_type)};
  if (variable->isComplex || (!array.decoder && variable->class_type != MAT_C_CELL))
    return std::nullopt;
  double bytes = array.decoder ? static_cast<double>(Mat_SizeOfClass(variable->class_type)) : 1;
  for (const Index extent : array.shape) bytes *= static_cast<double>(extent);
  if (bytes > kMaxArrayBytes) {
    throw InputError("'{}' in {} is past the limit of {} GB", array.name, path,
                     kMaxArrayBytes >> 30U);
  }
  if (bytes == 0) return std::nullopt;
  if (Mat_VarReadDataAll(file, variable) != 0 || !variable->data) {
    found_damage = true;
  } else if (array.decoder) {
    array.bytes.assign(static_cast<const char*>(variable->data), variable->nbytes);
  } else {
    for (int i = 0; i < array.size(); ++i)
      array.texts.push_back(text_of(Mat_VarGetCell(variable, i)));
  }
  return array;
}

}  // namespace

std::vector<Array> read_mat(const Path& path) {
  Mat_LogInitFunc("facespan", log_damage);
  found_damage = false;
  const std::unique_ptr<mat_t, decltype(&Mat_Close)> file(Mat_Open(path.c_str(), MAT_ACC_RDONLY),
                                                          Mat_Close);
  if (!file) throw InputError("cannot read {}: it is not a MATLAB file", path);

  std::vector<Array> arrays;
  while (!found_damage) {
    const std::unique_ptr<matvar_t, decltype(&Mat_VarFree)> variable(
        Mat_VarReadNextInfo(file.get()), Mat_VarFree);
    if (!variable) break;
    if (auto array = read_variable(path, file.get(), variable.get()))
      arrays.push_back(std::move(*array));
  }
  if (found_damage) throw InputError("cannot read {}: it is damaged or cut short", path);
  return arrays;
}

}  // namespace facespan
