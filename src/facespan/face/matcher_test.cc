#include "facespan/face/matcher.h"

#include "facespan/core/random.h"
#include "facespan/core/testing.h"

namespace facespan {
namespace {

// Made-up people: each photo is its person's direction plus noise. `alike` pulls all together.
LabelledEmbeddings crowd(int people, int photos, Seed seed, float alike = 0) {
  constexpr Index kLength = 96;
  Random random = random_stream(seed);
  const auto direction = [&] {
    Vector values(kLength);
    for (float& value : values) value = std::normal_distribution<float>()(random);
    return Vector(values.normalized());
  };
  LabelledEmbeddings faces{Matrix(people * photos, kLength)};
  for (int person = 0; person < people; ++person) {
    const Vector own = direction() + alike * Vector::Unit(kLength, 0);
    for (int photo = 0; photo < photos; ++photo) {
      faces.embeddings.row(std::ssize(faces.people)) = (own + 0.5F * direction()).normalized();
      faces.people.push_back(person);
    }
  }
  return faces;
}

const Calibration& calibration() {
  static const Calibration fitted = Calibration::fit(crowd(40, 10, 1), "made-up people");
  return fitted;
}

double share_named(const Matcher& matcher, const Matrix& faces) {
  const auto is_named = [&](const auto& face) { return matcher.match(face).front().named; };
  return static_cast<double>(
             std::count_if(faces.rowwise().begin(), faces.rowwise().end(), is_named)) /
         faces.rows();
}

TEST(Matcher, StrangersAreNamedAtTheStatedRateInGalleriesOfAnySize) {
  const Matrix strangers = crowd(3000, 1, 2).embeddings;
  for (const int people : {1, 3, 30, 500}) {
    for (const int photos : {1, 8}) {
      const double rate =
          share_named(Matcher(crowd(people, photos, 3), calibration(), 0.02), strangers);
      EXPECT_LT(rate, 0.032) << people << " people x " << photos;
      EXPECT_GT(rate, 0.002) << people << " people x " << photos;
    }
  }
}

TEST(Matcher, AGalleryOfLookAlikesTightensTheThreshold) {
  const Matcher matcher(crowd(60, 2, 4, 1.5F), calibration(), 0.01);
  EXPECT_LT(share_named(matcher, crowd(2000, 1, 5, 1.5F).embeddings), 0.02);
}

TEST(Matcher, OnePersonUnderTwoNamesDoesNotSilenceTheOthers) {
  LabelledEmbeddings known = crowd(20, 1, 6);
  known.embeddings.row(1) = known.embeddings.row(0);
  EXPECT_EQ(share_named(Matcher(known, calibration(), 0.01), known.embeddings.bottomRows(18)), 1);
}

RC_GTEST_PROP(Matcher, ANameGoesOnlyToTheMostSimilarFace, (Seed seed)) {
  const Matrix faces = crowd(1, 4, seed).embeddings;
  const Matcher matcher({faces.topRows(1), {0}}, calibration(), 0.01);
  Index closest = 0;
  (faces.bottomRows(3) * faces.row(0).transpose()).maxCoeff(&closest);
  const std::vector<Match> matches = matcher.match(faces.bottomRows(3));
  for (Index i = 0; i < 3; ++i) RC_ASSERT(matches[i].named == (i == closest));
}

TEST(Calibration, ThePairThresholdIsThatOfRandomDirections) {
  // In d dimensions, the cosine of two random directions is about normal with variance 1 / d.
  EXPECT_NEAR(calibration().pair_threshold(0.001), 3.09 / std::sqrt(96), 0.02);
}

TEST(Calibration, AnEncoderThatGivesOneAnswerIsRefused) {
  LabelledEmbeddings faces = crowd(10, 2, 1);
  faces.embeddings.rowwise() = Vector(faces.embeddings.row(0));
  EXPECT_THAT([&] { Calibration::fit(faces, "them"); }, FailsWith("apart"));
}

}  // namespace
}  // namespace facespan
