#include "facespan/face/match/looks.h"

#include "facespan/face/match/templates.h"
#include "facespan/learn/linear_algebra.h"
#include "facespan/learn/loops.h"

namespace facespan {
namespace {

// More would cost time, and far looks would together outweigh the one that fits.
constexpr Index kMostLooks = 12;

// A stage is the logarithm of one more than the age in years. So this is from birth to four months,
// and from twenty to twenty-seven.
constexpr float kSameAge = 0.3F;
constexpr float kOtherAge = 2 * kSameAge;
constexpr float kEndOfInfancy = 1.4F;  // Three years.

// The weight that is left to a look of quite another age, as dates may be wrong.
constexpr float kLeastTimeWeight = 0.1F;

float stage_at(const When& born, const When& taken) {
  if (!born || !taken || taken->is_before(*born)) return NAN;
  return static_cast<float>(std::log1p(std::max(taken->middle() - born->middle(), 0.0)));
}

}  // namespace

Looks::Looks(Matrix means, Vector stages, When born) : born_(born) {
  Vector lengths = means.rowwise().norm().transpose().cwiseMax(1e-12F);
  rows_ = std::make_shared<Rows>(std::move(means), std::move(lengths), std::move(stages));
}

const Looks::Rows& Looks::rows() const {
  static const Rows kNone;
  return rows_ ? *rows_ : kNone;
}

const Matrix& Looks::means() const { return rows().means; }
const Vector& Looks::stages() const { return rows().stages; }

Vector Looks::cosines_to(VectorView face) const {
  require_width(face, means().cols());
  Vector cosines(means().rows());
  loops::row_dots(face.size(), cosines.size(), cosines.data(), means().data(), face.data());
  cosines.array() /= rows().lengths.array() * std::max(face.norm(), 1e-12F);
  return cosines;
}

Vector Looks::gaps_to(const When& taken) const {
  return (stages().array() - stage_at(born_, taken)).abs();
}

// A look weighs by the inverse fourth power of its distance. With a higher power each look would be
// another chance for a stranger. With this one, as many pass as do for a single photo.
Vector Looks::template_for(VectorView face, const When& taken) const {
  Vector weights = cosines_to(face);
  weights = weights.array().min(1).max(-1).acos().max(1e-3F).square().square().inverse();
  if (born_ && taken) {
    weights.array() *= gaps_to(taken).array().unaryExpr([](float gap) {
      return kLeastTimeWeight + std::exp(std::isnan(gap) ? -1 : -gap / kSameAge);
    });
  }
  weights /= weights.sum();
  Vector mean(face.size());
  loops::weigh_rows(mean.size(), weights.size(), mean.data(), means().data(), weights.data());
  return template_of(mean);
}

Index Looks::nearest_to(VectorView face) const {
  Index nearest = 0;
  cosines_to(face).maxCoeff(&nearest);
  return nearest;
}

bool Looks::has_infant_look_at(const When& taken) const {
  return stage_at(born_, taken) < kEndOfInfancy && (gaps_to(taken).array() < kSameAge).any();
}

bool Looks::is_alike_only_as_infant(VectorView face, const When& taken) const {
  if (!born_) return false;
  const Index nearest = nearest_to(face);
  return stages()(nearest) < kEndOfInfancy && gaps_to(taken)(nearest) > kOtherAge;
}

bool Looks::is_unseen_at(const When& taken) const {
  return born_ && (gaps_to(taken).array() > 2 * kOtherAge).all();
}

void LookGatherer::add(VectorView embedding, const When& taken) {
  if (std::ssize(looks_) == 2 * kMostLooks) settle();
  looks_.push_back({embedding, 1, stage_at(born_, taken)});
  ++count_;
}

// As in Ward's method, joining large looks costs more. But it is by the root of their size, so that
// the few photos of a childhood stay apart from a thousand later ones.
void LookGatherer::settle() {
  const auto cost = [&](Index i, Index j) {
    const Look& a = looks_[i];
    const Look& b = looks_[j];
    const float gap = std::abs(a.stage - b.stage);
    return (a.mean - b.mean).squaredNorm() * std::sqrt(a.count * b.count / (a.count + b.count)) *
           (1 + (std::isnan(gap) ? 0 : gap / kSameAge));
  };
  const Index size = std::ssize(looks_);
  if (size <= kMostLooks) return;
  Matrix costs = Matrix::Constant(size, size, INFINITY);  // Above the diagonal.
  for (Index j = 0; j < size; ++j) {
    for (Index i = 0; i < j; ++i) costs(i, j) = cost(i, j);
  }
  for (Index left = size; left > kMostLooks; --left) {
    Index kept = 0;
    Index gone = 0;
    if (!std::isfinite(costs.minCoeff<Eigen::PropagateNumbers>(&kept, &gone))) break;
    Look& look = looks_[kept];
    Look& other = looks_[gone];
    const float share = other.count / (look.count + other.count);
    look.mean += share * (other.mean - look.mean);
    if (std::isnan(look.stage)) look.stage = other.stage;
    if (!std::isnan(other.stage)) look.stage += share * (other.stage - look.stage);
    look.count += std::exchange(other.count, 0);
    costs.row(gone).setConstant(INFINITY);
    costs.col(gone).setConstant(INFINITY);
    for (Index i = 0; i < size; ++i) {
      if (i != kept && looks_[i].count > 0)
        costs(std::min(i, kept), std::max(i, kept)) = cost(i, kept);
    }
  }
  std::erase_if(looks_, [](const Look& look) { return look.count == 0; });
}

Looks LookGatherer::looks_of(const std::vector<Look>& looks) const {
  Matrix means(std::ssize(looks), looks.front().mean.size());
  Vector stages(born_ ? means.rows() : 0);
  for (Index i = 0; i < means.rows(); ++i) {
    means.row(i) = looks[i].mean;
    if (born_) stages(i) = looks[i].stage;
  }
  return {std::move(means), std::move(stages), born_};
}

Looks LookGatherer::looks() const { return looks_of(looks_); }

// It is taken to be in the look that is nearest to it.
Looks LookGatherer::looks_without(VectorView embedding) const {
  std::vector<Look> rest = looks_;
  const auto own = std::ranges::min_element(
      rest, {}, [&](const Look& look) { return (look.mean - embedding).squaredNorm(); });
  if (own->count > 1) {
    own->mean += (own->mean - embedding) / (own->count - 1);
  } else {
    rest.erase(own);
  }
  return looks_of(rest);
}

Vector LookGatherer::mean() const {
  Vector sum = Vector::Zero(looks_.front().mean.size());
  for (const Look& look : looks_) sum += look.count * look.mean;
  return sum / static_cast<float>(count_);
}

}  // namespace facespan
