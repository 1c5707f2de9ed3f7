#include "facespan/gallery/search/linkage.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>
#include <set>

#include "facespan/core/random.h"
#include "facespan/gallery/search/neighbours.h"

namespace facespan {
namespace {

using ::testing::ElementsAre;

Matrix on_a_circle(const std::vector<float>& degrees) {
  Matrix points(degrees.size(), 2);
  for (Index i = 0; i < points.rows(); ++i) {
    const float angle = degrees[i] * std::numbers::pi_v<float> / 180;
    points.row(i) << std::cos(angle), std::sin(angle);
  }
  return points;
}

std::vector<LinkageFace> one_per_photo(Index count) {
  std::vector<LinkageFace> faces(count);
  for (Index i = 0; i < count; ++i) faces[i].photo = i;
  return faces;
}

// With no cohort, so that it is a plain threshold.
MatchRule from(float similarity) {
  return MatchRule::for_pairs({.widest_spacing = distance_at(similarity)}, kUsualPairRate);
}

Matrix random_directions(Index count, Index width, Seed seed) {
  Random random = random_stream(seed);
  std::normal_distribution<float> normal;
  const Matrix points = Matrix::NullaryExpr(count, width, [&] { return normal(random); });
  return points.rowwise().normalized();
}

// The textbook method, with every pair of groups measured at every step.
std::vector<int> average_linkage(const Matrix& points, float threshold) {
  const Matrix similarities = points * points.transpose();
  std::vector<int> groups(points.rows());
  std::iota(groups.begin(), groups.end(), 0);
  for (;;) {
    Matrix sums = Matrix::Zero(points.rows(), points.rows());
    Matrix counts = Matrix::Constant(points.rows(), points.rows(), 1e-9F);
    for (Index i = 0; i < points.rows(); ++i) {
      for (Index j = 0; j < points.rows(); ++j) {
        if (groups[i] >= groups[j]) continue;
        sums(groups[i], groups[j]) += similarities(i, j);
        ++counts(groups[i], groups[j]);
      }
    }
    int first = 0;
    int second = 0;
    if (sums.cwiseQuotient(counts).maxCoeff(&first, &second) < threshold) return groups;
    std::ranges::replace(groups, second, first);
  }
}

RC_GTEST_PROP(Linkage, AgreesWithTheTextbookMethod, ()) {
  const Matrix points = random_directions(*rc::gen::inRange(1, 12), 3, *rc::gen::inRange(0, 9999));
  RC_ASSERT(link_faces(points, one_per_photo(points.rows()), from(0.6F)) ==
            average_linkage(points, 0.6F));
}

TEST(Linkage, AnUnclearFaceJoinsOneGroupAndBridgesNone) {
  // The cosine of 45 degrees is the threshold. With the face at 22, the mean would pass it.
  const Matrix points = on_a_circle({0, 22, 50, 180, 181});
  std::vector<LinkageFace> faces = one_per_photo(5);
  EXPECT_THAT(link_faces(points, faces, from(0.707F)), ElementsAre(0, 0, 0, 3, 3));
  faces[1].quality = faces[3].quality = faces[4].quality = 0.4F;
  EXPECT_THAT(link_faces(points, faces, from(0.707F)), ElementsAre(0, 0, 2, 3, 4));
}

TEST(Linkage, AFaceThatIsTooPoorStaysAlone) {
  std::vector<LinkageFace> faces = one_per_photo(3);
  faces[1].quality = 0.2F;
  EXPECT_THAT(link_faces(on_a_circle({0, 1, 2}), faces, from(0.9F)), ElementsAre(0, 1, 0));
}

TEST(Linkage, FacesOfOnePhotoStayApart) {
  const std::vector<LinkageFace> faces{{.photo = 1}, {.photo = 1}, {.photo = 2}};
  EXPECT_THAT(link_faces(on_a_circle({0, 1, 3}), faces, from(0.9F)), ElementsAre(0, 1, 1));
}

TEST(Linkage, BurstsLongerThanTheListOfNeighboursStillJoin) {
  std::vector<float> degrees(60);
  for (std::size_t i = 0; i < degrees.size(); ++i) degrees[i] = (i < 30 ? 0.0F : 20.0F) + 0.05F * i;
  EXPECT_THAT(link_faces(on_a_circle(degrees), one_per_photo(60), from(0.9F)), ::testing::Each(0));
}

// Strangers who share a direction, then six photos of one more of that kind. The rule is that of
// unrelated directions in 64 dimensions, which a fifth of those strangers' pairs pass.
TEST(Linkage, StrangersOfOneKindStayApartAndAPersonAmongThemIsFound) {
  const auto rule = MatchRule::for_pairs(
      {.median = 1.09F, .spread = 0.09F, .widest_spacing = 1.44F}, kUsualClusterRate);
  for (const Seed seed : {1, 2, 3, 4, 5}) {
    Matrix points = random_directions(36, 64, seed);
    points.bottomRows(6) = (0.5F * points.bottomRows(6)).rowwise() + Vector(points.row(30));
    points.col(0).array() += 0.6F;
    points.rowwise().normalize();
    const Matrix similarities = points.topRows(30) * points.topRows(30).transpose();
    ASSERT_GT((similarities.array() > rule.least_threshold()).count(), 30 + 2 * 40);

    const std::vector<int> groups = link_faces(points, one_per_photo(36), rule);
    EXPECT_GE(std::set(groups.begin(), groups.begin() + 30).size(), 29) << seed;
    EXPECT_EQ(std::ranges::count(groups, groups.back()), 6) << seed;
    EXPECT_EQ(groups.back(), 30) << seed;
  }
}

// From clear photos to ones that hardly match. The worst stay alone, and crowd the others.
TEST(Linkage, APersonIsNotTakenApartByTheirOwnHardPhotos) {
  const auto rule = MatchRule::for_pairs(
      {.median = 1.09F, .spread = 0.09F, .widest_spacing = 1.44F}, kUsualClusterRate);
  for (const Seed seed : {1, 2, 3, 4, 5}) {
    Matrix points = random_directions(60, 64, seed);
    for (Index i = 0; i < 60; ++i) points(i, 0) = i < 50 ? 1.4F - 0.01F * i : 0.5F;
    points.rowwise().normalize();
    const std::vector<int> groups = link_faces(points, one_per_photo(60), rule);
    EXPECT_GE(std::ranges::count(groups, groups.front()), 40) << seed;
  }
}

TEST(Linkage, EarlierGroupsGrowAndAreNotTakenApart) {
  // The first two are too far apart to join now. Their mean lies at 20 degrees, with a length of
  // 0.94.
  std::vector<LinkageFace> faces = one_per_photo(6);
  faces[0].first = faces[1].first = 0;
  faces[3] = {.quality = 0.4F, .photo = 3, .first = 3};
  faces[5].photo = 1;
  const Matrix points = on_a_circle({0, 40, 21, 180, 181, 19});
  EXPECT_THAT(link_faces(points.topRows(5), std::span(faces).first(5), from(0.9F)),
              ElementsAre(0, 0, 0, 3, 3));
  EXPECT_THAT(link_faces(points(std::array{0, 1, 5}, Eigen::placeholders::all),
                         std::array{faces[0], faces[1], faces[5]}, from(0.9F)),
              ElementsAre(0, 0, 2));
}

RC_GTEST_PROP(Neighbours, AmongFewTheyAreTheNearestThatReachTheThreshold, ()) {
  const Matrix points = random_directions(*rc::gen::inRange(2, 700), 4, *rc::gen::inRange(0, 9999));
  std::vector<int> rows(points.rows());
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<int> expected;
  for (const int row : rows | std::views::drop(1)) {
    if (points.row(row).dot(points.row(0)) >= 0.8F) expected.push_back(row);
  }
  std::ranges::sort(expected, std::greater(),
                    [&](int row) { return points.row(row).dot(points.row(0)); });
  expected.resize(std::min<std::size_t>(expected.size(), 3));
  std::vector<int> found;
  for (const Link& link : nearest_links(points, rows, std::span(rows).first(1), 3, 0.8F))
    found.push_back(link.second);
  RC_ASSERT(found == expected);
}

TEST(Neighbours, TheIndexFindsNearlyEveryTwin) {
  const Index half = kMostExactPoints / 2 + 1;
  Matrix points(2 * half, 16);
  points << random_directions(half, 16, 1), random_directions(half, 16, 1);
  points.bottomRows(half) += 0.1F * random_directions(half, 16, 2);
  std::vector<int> rows(points.rows());
  std::iota(rows.begin(), rows.end(), 0);
  const std::vector<Link> links = nearest_links(points, rows, rows, 1, 0.5F);
  const auto twins = std::ranges::count_if(
      links, [&](const Link& link) { return std::abs(link.first - link.second) == half; });
  EXPECT_GT(twins, 0.99 * points.rows());
}

}  // namespace
}  // namespace facespan
