#include "facespan/data/summary.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_set>

namespace facespan {
namespace {

std::vector<ImageSizeCount> count_sizes(const Dataset& data) {
  std::map<std::tuple<int, int, int>, Index> counts;
  for (const Sample& sample : data.samples) {
    ++counts[{sample.size.width, sample.size.height, sample.channels}];
  }
  std::vector<ImageSizeCount> sizes;
  for (const auto& [shape, count] : counts) {
    const auto [width, height, channels] = shape;
    sizes.push_back({{width, height}, channels, count});
  }
  std::ranges::stable_sort(sizes, std::greater(), &ImageSizeCount::count);
  return sizes;
}

}  // namespace

DataSummary summarize(const Dataset& data) {
  DataSummary summary{.class_counts = data.class_counts(data.all_rows()),
                      .distinct = data.size(),
                      .copies = find_copies(data)};
  const auto [fewest, most] = std::ranges::minmax(summary.class_counts);
  summary.imbalance = static_cast<double>(most) / static_cast<double>(fewest);
  if (data.has_images()) summary.sizes = count_sizes(data);
  for (const Index row : data.all_rows()) {
    if (data.samples[row].blank) summary.blank.push_back(row);
  }
  for (const Rows& rows : summary.copies) {
    summary.distinct -= std::ssize(rows) - 1;
    const auto [lowest, highest] = std::ranges::minmax(data.labels(rows));
    if (lowest != highest) summary.conflicts.push_back(rows);
  }
  return summary;
}

Rows copies_among(const Dataset& data, std::span<const Index> rows, std::span<const Index> others) {
  std::unordered_set<std::uint64_t> seen;
  for (const Index row : others) seen.insert(data.samples[row].fingerprint);
  Rows copies;
  for (const Index row : rows) {
    if (seen.contains(data.samples[row].fingerprint)) copies.push_back(row);
  }
  return copies;
}

}  // namespace facespan
