#include "facespan/tasks/learning/inspect.h"

#include "facespan/data/contact_sheets.h"

namespace facespan {

Inspection inspect(const Path& data, const InspectOptions& options) {
  Inspection result{read_dataset(data, options.reading)};
  if (!options.sheets.empty()) result.sheets = write_contact_sheets(result.data, options.sheets);
  result.summary = summarize(result.data);
  return result;
}

}  // namespace facespan
