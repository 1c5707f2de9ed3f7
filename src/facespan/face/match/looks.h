#pragma once

// The ways that one person looks. docs/strangers.md gives the reasoning.

#include <memory>
#include <vector>

#include "facespan/core/matrix.h"
#include "facespan/media/dates.h"

namespace facespan {

// Each look is the mean of embeddings that are alike. With few photos, each photo is a look.
class Looks {
 public:
  Looks() = default;

  // `stages` has one for each row of `means`, and is empty without a birth.
  Looks(Matrix means, Vector stages, When born);

  // What stands for the person against this face: above all the looks that are nearest to it, and
  // to the age that the person had then.
  Vector template_for(VectorView face, const When& taken) const;

  Index nearest_to(VectorView face) const;  // A row of means().

  bool is_unborn_at(const When& taken) const { return born_ && taken && taken->is_before(*born_); }

  // Whether they were a small child then, and one of their looks is from those months.
  bool has_infant_look_at(const When& taken) const;

  // Whether their look that is nearest to the face is a small child's, from another time.
  bool is_alike_only_as_infant(VectorView face, const When& taken) const;

  // Whether the person's age then is known to lie far from that of each look.
  bool is_unseen_at(const When& taken) const;

  const Matrix& means() const;
  const Vector& stages() const;
  const When& born() const { return born_; }

 private:
  struct Rows {
    Matrix means;
    Vector lengths;
    Vector stages;  // The logarithm of the age, by which faces change evenly. NaN if undated.
  };

  const Rows& rows() const;
  Vector cosines_to(VectorView face) const;
  Vector gaps_to(const When& taken) const;  // In stages, and NaN where a date is unknown.

  std::shared_ptr<const Rows> rows_;  // Each state of a gallery has a copy of everyone.
  When born_;
};

// Gathers a person's embeddings into a few looks, in memory that does not grow with their number.
class LookGatherer {
 public:
  explicit LookGatherer(When born = {}) : born_(born) {}

  void add(VectorView embedding, const When& taken = {});

  // Joins the most alike until few are left.
  void settle();

  Looks looks() const;

  // Of the person's other photos. `embedding` must be one of several that were added.
  Looks looks_without(VectorView embedding) const;

  Index count() const { return count_; }
  Vector mean() const;  // Of all that was added.

 private:
  struct Look {
    Vector mean;
    float count = 1;
    float stage = NAN;
  };

  Looks looks_of(const std::vector<Look>& looks) const;

  When born_;
  std::vector<Look> looks_;
  Index count_ = 0;
};

}  // namespace facespan
