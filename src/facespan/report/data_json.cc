#include "facespan/report/data_json.h"

#include "facespan/report/face_json.h"

namespace facespan {
namespace {

Json samples_json(const Dataset& data, const Rows& rows) {
  Json list = Json::array();
  for (const Index row : rows) {
    const Sample& sample = data.samples[row];
    list.push_back({{"sample", sample.name}, {"class", data.classes[sample.label]}});
  }
  return list;
}

Json sets_json(const Dataset& data, const std::vector<Rows>& sets) {
  Json list = Json::array();
  for (const Rows& rows : sets) list.push_back(samples_json(data, rows));
  return list;
}

}  // namespace

Json data_json(const Dataset& data) {
  return {{"source", data.source.native()},
          {"samples", data.size()},
          {"classes", data.classes.size()},
          {"groups", data.groups.size()},
          {"hash", data.hash()},
          {"skipped", array_of(data.skipped, skipped_json)},
          {"passed_over", passed_over_json(data.passed_over)}};
}

Json inspection_json(const Dataset& data, const DataSummary& summary) {
  Json classes = Json::array();
  for (std::size_t label = 0; label < data.classes.size(); ++label) {
    classes.push_back({{"name", data.classes[label]}, {"samples", summary.class_counts[label]}});
  }
  Json sizes = Json::array();
  for (const auto& [size, channels, count] : summary.sizes) {
    sizes.push_back({{"width", size.width},
                     {"height", size.height},
                     {"channels", channels},
                     {"samples", count}});
  }
  const Rows training = data.rows_in(Part::kTraining);
  const auto part_json = [&](Part part) -> Json {
    const Rows rows = data.rows_in(part);
    return {{"samples", rows.size()},
            {"copies_of_training", copies_among(data, rows, training).size()}};
  };
  return {{"data", data_json(data)},
          {"classes", classes},
          {"imbalance", summary.imbalance},
          {"sizes", sizes},
          {"columns", data.columns},
          {"parts",
           {{"training", {{"samples", training.size()}}},
            {"validation", part_json(Part::kValidation)},
            {"test", part_json(Part::kTest)}}},
          {"blank", samples_json(data, summary.blank)},
          {"distinct", summary.distinct},
          {"copies", sets_json(data, summary.copies)},
          {"conflicts", sets_json(data, summary.conflicts)}};
}

}  // namespace facespan
