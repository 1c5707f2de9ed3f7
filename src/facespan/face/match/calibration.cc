#include "facespan/face/match/calibration.h"

#include "facespan/core/advice.h"
#include "facespan/core/error.h"
#include "facespan/core/messages.h"
#include "facespan/core/parallel.h"
#include "facespan/core/stop.h"
#include "facespan/learn/linear_algebra.h"

namespace facespan {
namespace {

// A cohort is kept at half precision, which halves what a gallery spends on it.
using Halves = Eigen::Matrix<Eigen::half, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// The cohort has only likenesses of a kind of face, such as babies, and real faces of that kind lie
// nearer to each other than to those. Two vectors that each lean by an angle toward one direction
// share the square of its sine, so that much is taken off. It counts in full if the encoder spreads
// strangers to right angles, where distances level off, and little if it keeps to a narrow cone.
float spacing_from(float to_cohort, const Calibration& calibration) {
  const float widest = calibration.widest_spacing;
  const float distance = std::min(to_cohort, widest);
  const float lean = calibration.is_lenient ? 0 : std::sin(widest - distance);
  return distance * (1 - std::sin(widest) * lean * lean);
}

struct Pairs {
  std::vector<float> distances;
  std::vector<float> to_cohort;

  std::vector<float> ratios(const Calibration& calibration) const {
    std::vector<float> result(distances.size());
    std::ranges::transform(distances, to_cohort, result.begin(), [&](float distance, float near) {
      return distance / spacing_from(near, calibration);
    });
    return result;
  }
};

// From the ratios that the share `rate` of strangers, and a tenth of that, lie below.
void fit_tail(Calibration& calibration, double rate, float ratio, float rarer_ratio) {
  calibration.spread = (ratio - rarer_ratio) / (normal_score(rate / 10) - normal_score(rate));
  calibration.median = ratio + calibration.spread * normal_score(rate);
}

[[noreturn]] void refuse_damaged() {
  throw InputError("the calibration is damaged; run {} to make it again",
                   task_text("models calibrate"));
}

}  // namespace

Calibration Calibration::fit(const LabelledEmbeddings& faces, MatrixView cohort,
                             const std::string& source) {
  const auto people = static_cast<int>(faces.rows_by_person().size());
  if (people < kLeastPeople) {
    throw InputError("a calibration needs faces of at least {} people, and {} gives {}",
                     kLeastPeople, source, people);
  }
  const auto refuse = [&] {
    throw InputError("the encoder does not tell the people of {} apart at all", source);
  };
  if (!faces.embeddings.allFinite() || !cohort.allFinite() || faces.embeddings.isZero()) refuse();

  Calibration result{
      .source = source, .people = people, .cohort = cohort.cast<Eigen::half>().cast<float>()};
  const Index count = faces.embeddings.rows();
  const Matrix similarities = row_products(faces.embeddings, faces.embeddings);
  const Matrix to_cohort =
      cohort.rows() > 0 ? row_products(faces.embeddings, result.cohort) : Matrix(count, 0);
  Pairs strangers;
  Pairs same;
  for (Index i = 0; i < count; ++i) {
    throw_if_stopped();
    for (Index j = 0; j < i; ++j) {
      Pairs& pairs = faces.people[i] == faces.people[j] ? same : strangers;
      pairs.distances.push_back(distance_at(similarities(i, j)));
      pairs.to_cohort.push_back(
          distance_to_nearest((to_cohort.row(i) + to_cohort.row(j)) / 2, kNeighbours));
    }
  }
  if (quantile(strangers.distances, 0.01) < distance_at(1 - 1e-5F)) refuse();

  result.widest_spacing =
      cohort.rows() > 0 ? quantile(strangers.to_cohort, 0.9) : quantile(strangers.distances, 0.5);
  const std::vector<float> ratios = strangers.ratios(result);
  const float hundredth = quantile(ratios, 0.01);
  fit_tail(result, 0.1, quantile(ratios, 0.1), hundredth);
  // Without a cohort nothing but these few people vouches for the tail, so allow for its error.
  if (cohort.rows() == 0) result.median -= result.spread / std::sqrt(static_cast<float>(people));

  const auto passing =
      std::ranges::count_if(same.ratios(result), [&](float ratio) { return ratio < hundredth; });
  result.separation = static_cast<float>(passing) / std::max<Index>(std::ssize(same.distances), 1);
  return result;
}

Calibration Calibration::from_plain(std::string_view json) try {
  // Not ordered, as that kind copies its values while it grows, however deeply they are nested.
  const auto fields = nlohmann::json::parse(json);
  // Its tail was one of straight distances, with their signs turned.
  const auto chord = [&](const char* name) { return -fields.at("pairs").at(name).get<float>(); };
  Calibration result{.source = fields.at("source"), .widest_spacing = 1};
  fit_tail(result, 0.1, chord("tenth"), chord("hundredth"));
  const auto angle = [&](double rate) {
    return 2 * std::asin(std::clamp(result.ratio(rate) / 2, -1.0F, 1.0F));
  };
  fit_tail(result, 0.01, angle(0.01), angle(0.001));
  return result;
} catch (const Json::exception&) {
  refuse_damaged();
}

float Calibration::spacing(VectorView first, VectorView second) const {
  if (cohort.rows() == 0) return widest_spacing;
  require_width(first, cohort.cols());
  const Vector middle = (first + second) / 2;
  return spacing_from(distance_to_nearest(middle * cohort.transpose(), kNeighbours), *this);
}

float Calibration::distance_in_crowd(VectorView first, VectorView second, MatrixView crowd) const {
  const Vector middle = (first + second) / 2;
  Vector similarities = Vector::Constant(std::max(cohort.rows(), kNeighbours) + crowd.rows(),
                                         similarity_at(widest_spacing));
  if (cohort.rows() > 0) similarities.head(cohort.rows()) = middle * cohort.transpose();
  if (crowd.rows() > 0) similarities.tail(crowd.rows()) = middle * crowd.transpose();
  return distance_to_nearest(similarities, kNeighbours);
}

Matrix Calibration::spacings(MatrixView first, MatrixView second) const {
  Matrix result = Matrix::Constant(first.rows(), second.rows(), widest_spacing);
  if (cohort.rows() == 0 || result.size() == 0) return result;
  const Matrix from_first = row_products(first, cohort) / 2;
  const Matrix from_second = row_products(second, cohort) / 2;
  parallel_for(first.rows(), [&](Index i) {
    for (Index j = 0; j < second.rows(); ++j) {
      result(i, j) = spacing_from(
          distance_to_nearest(from_first.row(i) + from_second.row(j), kNeighbours), *this);
    }
  });
  return result;
}

Calibration Calibration::lenient() const {
  Calibration copy = *this;
  copy.is_lenient = true;
  return copy;
}

float Calibration::ratio(double rate) const { return median - spread * normal_score(rate); }

float Calibration::standing(VectorView first, VectorView second) const {
  return (median - distance_at(first.dot(second)) / spacing(first, second)) / spread;
}

std::string Calibration::encoded() const {
  const Halves halves = cohort.cast<Eigen::half>();
  return encode_message(
      {{"version", version},
       {"source", source},
       {"people", people},
       {"separation", separation},
       {"median", median},
       {"spread", spread},
       {"widest_spacing", widest_spacing},
       {"cohort_width", cohort.cols()},
       {"cohort", packed<Eigen::half>({halves.data(), halves.data() + halves.size()})}});
}

Calibration Calibration::decode(std::string_view bytes) try {
  const Json fields = decode_message(bytes);
  const std::vector<Eigen::half> halves = unpacked<Eigen::half>(fields.at("cohort"));
  const Index width = std::max<Index>(fields.at("cohort_width").get<Index>(), 1);
  return {.source = fields.at("source"),
          .people = fields.at("people"),
          .separation = fields.at("separation"),
          .median = fields.at("median"),
          .spread = fields.at("spread"),
          .widest_spacing = fields.at("widest_spacing"),
          .cohort = Halves::Map(halves.data(), std::ssize(halves) / width, width).cast<float>(),
          .version = fields.value("version", 1)};
} catch (const Json::exception&) {
  refuse_damaged();
}

void validate_false_match_rate(double rate) {
  const bool in_range = rate >= 1e-9 && rate <= 0.5;
  if (!in_range) {
    throw InputError(
        "the false match rate is {}, but must be a fraction from 1e-9 to 0.5; "
        "for 1 %, give 0.01",
        rate);
  }
}

}  // namespace facespan
