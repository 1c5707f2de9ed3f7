#include "facespan/gallery/search/spreading.h"

#include "facespan/core/testing.h"

namespace facespan {
namespace {

const ChainFace kSureFace{.passes = true, .known = ChainFace::Known::kTheirs};

std::vector<bool> reached(const std::vector<ChainFace>& faces,
                          const std::vector<ChainLink>& links) {
  std::vector<bool> named;
  for (const Reach& one : spread_name(faces, links)) named.push_back(one.has_name);
  return named;
}

TEST(Spreading, ANameGoesDownAChainOfAges) {
  // Each is much like the one before, and a little like the one before that.
  EXPECT_EQ(reached({kSureFace, kSureFace, {}, {}}, {{1, 2, 4}, {0, 2, 1}, {2, 3, 4}, {1, 3, 1}}),
            std::vector(4, true));
}

TEST(Spreading, AFaceThatDoesNotFitNeitherGetsTheNameNorHandsItOn) {
  const std::vector<ChainFace> faces{kSureFace, kSureFace, {}, {}};
  const std::vector<ChainLink> links{{1, 2, 4}, {0, 2, 1}, {2, 3, 4}, {1, 3, 1}};
  const auto reach = spread_name(faces, links, [](auto, std::vector<int> reached) {
    std::erase(reached, 2);
    return reached;
  });
  EXPECT_EQ(std::ranges::count(reach, true, &Reach::has_name), 2);
}

TEST(Spreading, ItStopsAtFacesThatAreNearerToSomeoneElse) {
  EXPECT_FALSE(reached({kSureFace, kSureFace, {.to_others = 3}}, {{0, 2, 1}, {1, 2, 1}})[2]);
  EXPECT_FALSE(reached({kSureFace, kSureFace, {.known = ChainFace::Known::kNotTheirs}},
                       {{0, 2, 9}, {1, 2, 9}})[2]);
}

RC_GTEST_PROP(Spreading, OneWrongFaceCarriesNoNameToItsOwnersOthers, ()) {
  // The first is a sibling's face that passes for the person. The others are the sibling's too.
  const int count = *rc::gen::inRange(2, 9);
  std::vector<ChainFace> faces(count);
  faces[0] = kSureFace;
  std::vector<ChainLink> links;
  for (int i = 1; i < count; ++i) {
    for (int j = 0; j < i; ++j) links.push_back({i, j, 1.0F * *rc::gen::inRange(1, 40)});
  }
  RC_ASSERT(std::ranges::count(reached(faces, links), true) == 1);
}

TEST(Spreading, TheFaceBeforeAnUnreachedGroupSettlesMost) {
  const std::vector<ChainFace> faces{kSureFace, kSureFace, {}, {}, {}};
  const std::vector<Reach> reach =
      spread_name(faces, std::vector<ChainLink>{{0, 1, 9}, {1, 2, 1}, {1, 3, 1}, {1, 4, 1}});
  EXPECT_EQ(reach[0].settles, 0);
  EXPECT_EQ(reach[1].settles, 3);
}

}  // namespace
}  // namespace facespan
