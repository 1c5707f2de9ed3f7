#pragma once

#include <map>
#include <string>

#include "facespan/core/matrix.h"

namespace facespan {

// Named matrices: the form in which whatever was fitted is saved and loaded. They may come from a
// file that lies, so each getter throws InputError unless the entry is as the caller expects.
class Tensors {
 public:
  static constexpr Index kAny = -1;

  void put(const std::string& name, Matrix values);
  void put_number(const std::string& name, double value);
  void put_part(const std::string& name, const Tensors& part);  // Its entries, as "name.entry".

  bool has(const std::string& name) const { return entries_.contains(name); }
  const Matrix& get(const std::string& name, Index rows = kAny, Index columns = kAny) const;
  Vector vector(const std::string& name, Index size = kAny) const { return get(name, 1, size); }
  float number(const std::string& name) const { return get(name, 1, 1)(0, 0); }
  int integer(const std::string& name, int lowest, int highest) const;
  std::vector<int> integers(const std::string& name, int lowest, int highest) const;
  Tensors part(const std::string& name) const;

  const std::map<std::string, Matrix>& entries() const { return entries_; }

 private:
  std::map<std::string, Matrix> entries_;
};

// Whole numbers as one row, for Tensors::put. Exact up to 16 million.
Matrix as_row(const std::vector<int>& integers);

}  // namespace facespan
