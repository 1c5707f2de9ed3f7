#include "facespan/learn/labels.h"

#include <ranges>
#include <span>
#include <unordered_map>

#include "facespan/core/error.h"

namespace facespan {
namespace {

using Group = std::vector<Index>;

// A group that spans classes goes with the class of its first row.
std::vector<std::vector<Group>> shuffled_groups_by_class(const Labels& labels, Random& random) {
  std::vector<std::vector<Group>> by_class(labels.classes);
  for (Group& group : labels.rows_by_group()) {
    by_class[labels.of_row[group.front()]].push_back(std::move(group));
  }
  for (std::vector<Group>& groups : by_class) std::ranges::shuffle(groups, random);
  return by_class;
}

}  // namespace

std::vector<Index> Labels::class_sizes() const {
  std::vector<Index> sizes(classes);
  for (const int label : of_row) ++sizes[label];
  return sizes;
}

std::vector<Group> Labels::rows_by_group() const {
  std::unordered_map<Index, std::size_t> places;
  std::vector<Group> result;
  for (Index row = 0; row < size(); ++row) {
    const auto [place, is_new] =
        places.try_emplace(groups.empty() ? row : groups[row], result.size());
    if (is_new) result.emplace_back();
    result[place->second].push_back(row);
  }
  return result;
}

void Labels::validate(Index rows) const {
  if (size() != rows || (!groups.empty() && std::ssize(groups) != rows)) {
    throw InputError("there are {} rows but {} labels and {} groups", rows, size(), groups.size());
  }
  if (classes < 2) throw InputError("there is only one class; telling apart takes two or more");
  const auto is_class = [&](int label) { return label >= 0 && label < classes; };
  if (!std::ranges::all_of(of_row, is_class) || std::ranges::min(class_sizes()) == 0) {
    throw InputError("labels must run from 0 to {}, with a row for each", classes - 1);
  }
}

Vector row_weights(const Labels& labels, ClassWeight class_weight) {
  Vector weights = Vector::Ones(labels.size());
  if (class_weight == ClassWeight::kNone) return weights;
  const std::vector<Index> sizes = labels.class_sizes();
  for (Index row = 0; row < labels.size(); ++row) {
    weights(row) = static_cast<float>(labels.size()) /
                   static_cast<float>(labels.classes * sizes[labels.of_row[row]]);
  }
  return weights;
}

Partition hold_out(const Labels& labels, double share, Random& random) {
  std::vector<bool> held(labels.size());
  double owed = 0;  // Carried from class to class, so that small classes add up to their share.
  for (const std::vector<Group>& groups : shuffled_groups_by_class(labels, random)) {
    if (groups.size() < 2) continue;
    owed += share * static_cast<double>(groups.size());
    const Index count = std::clamp<Index>(std::lround(owed), 0, std::ssize(groups) - 1);
    owed -= static_cast<double>(count);
    for (const Group& group : groups | std::views::take(count)) {
      for (const Index row : group) held[row] = true;
    }
  }
  Partition rows;
  for (Index row = 0; row < labels.size(); ++row)
    (held[row] ? rows.held_out : rows.kept).push_back(row);
  return rows;
}

std::vector<int> best_classes(MatrixView scores) {
  std::vector<int> best(scores.rows());
  for (Index row = 0; row < scores.rows(); ++row) {
    const std::span values(scores.row(row).data(), scores.cols());
    best[row] = static_cast<int>(std::ranges::max_element(values) - values.begin());
  }
  return best;
}

Matrix softmax(MatrixView scores) {
  Matrix result = scores;
  for (auto row : result.rowwise()) {
    row = (row.array() - row.maxCoeff()).exp();
    row /= row.sum();
  }
  return result;
}

}  // namespace facespan
