#include "facespan/learn/tensors.h"

#include "facespan/core/error.h"

namespace facespan {

void Tensors::put(const std::string& name, Matrix values) { entries_[name] = std::move(values); }

void Tensors::put_number(const std::string& name, double value) {
  put(name, Matrix::Constant(1, 1, static_cast<float>(value)));
}

void Tensors::put_part(const std::string& name, const Tensors& part) {
  for (const auto& [entry, values] : part.entries_) put(fmt::format("{}.{}", name, entry), values);
}

const Matrix& Tensors::get(const std::string& name, Index rows, Index columns) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) throw InputError("the tensor '{}' is missing", name);
  const Matrix& values = found->second;
  if (values.size() == 0 || (rows != kAny && values.rows() != rows) ||
      (columns != kAny && values.cols() != columns)) {
    throw InputError("the tensor '{}' is {} x {}, which does not fit the others", name,
                     values.rows(), values.cols());
  }
  return values;
}

int Tensors::integer(const std::string& name, int lowest, int highest) const {
  get(name, 1, 1);
  return integers(name, lowest, highest).front();
}

std::vector<int> Tensors::integers(const std::string& name, int lowest, int highest) const {
  std::vector<int> result;
  for (const double value : vector(name)) {
    if (value != std::floor(value) || value < lowest || value > highest) {
      throw InputError("the tensor '{}' holds {}, not a whole number from {} to {}", name, value,
                       lowest, highest);
    }
    result.push_back(static_cast<int>(value));
  }
  return result;
}

Tensors Tensors::part(const std::string& name) const {
  const std::string prefix = name + ".";
  Tensors result;
  for (const auto& [entry, values] : entries_) {
    if (entry.starts_with(prefix)) result.put(entry.substr(prefix.size()), values);
  }
  return result;
}

Matrix as_row(const std::vector<int>& integers) {
  return Eigen::RowVectorXi::Map(integers.data(), std::ssize(integers)).cast<float>();
}

}  // namespace facespan
