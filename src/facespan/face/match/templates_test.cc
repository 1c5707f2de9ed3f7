#include "facespan/face/match/templates.h"

#include "facespan/core/parallel.h"
#include "facespan/core/testing.h"

namespace facespan {
namespace {

// In whole numbers, so that the products are exact and many are equal. All stay below 1.
Matrix coarse_points(Index rows, cv::RNG& random) {
  return Matrix::NullaryExpr(rows, 6, [&] { return random.uniform(-3, 4) / 8.0F; });
}

RC_GTEST_PROP(Templates, TheNearestAreTheHeadOfAFullSortOnAnyThreads, (unsigned seed)) {
  cv::RNG random(seed);
  const Matrix people = coarse_points(*rc::gen::element(1, 7, 513, 8500), random);
  const Matrix faces = coarse_points(people.rows() < 10 ? 260 : 1, random);
  const Index count = *rc::gen::inRange(1, 12);
  set_thread_count(*rc::gen::inRange(1, 3));
  const std::vector<Ranking> rankings = nearest_people(people, faces, count);
  set_thread_count(0);

  for (Index face = 0; face < faces.rows(); ++face) {
    const Vector products = faces.row(face) * people.transpose();
    std::vector<std::pair<float, int>> all(people.rows());
    for (int person = 0; person < people.rows(); ++person)
      all[person] = {-products(person), person};
    const Index kept = std::min(count, people.rows());
    std::ranges::partial_sort(all, all.begin() + kept);
    all.resize(kept);

    std::vector<std::pair<float, int>> found;
    for (const Resemblance& one : rankings[face]) found.emplace_back(-one.similarity, one.person);
    RC_ASSERT(found == all);
  }
}

TEST(Templates, OnePhotoStandsForItselfAndAShortMeanIsLengthened) {
  // The second person's mean is (0, 1/4), and the root of its length is 1/2.
  const float side = std::sqrt(15.0F) / 4;
  const Matrix faces{{0.6, 0.8}, {side, 0.25}, {-side, 0.25}};
  EXPECT_TRUE(templates_of({faces, {0, 1, 1}}).isApprox(Matrix{{0.6, 0.8}, {0, 0.5}}));
}

}  // namespace
}  // namespace facespan
