#include "facespan/face/match/matcher.h"

#include <list>

#include "facespan/core/random.h"
#include "facespan/core/testing.h"
#include "facespan/learn/linear_algebra.h"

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

// Its cohort has ordinary people, and people who are alike.
const Calibration& calibration() {
  static const Calibration fitted = Calibration::fit(
      crowd(120, 2, 1), stacked(crowd(100, 1, 7).embeddings, crowd(100, 1, 8, 1.5F).embeddings),
      "made-up people");
  return fitted;
}

Matcher matcher_of(const LabelledEmbeddings& known, double rate = 0.01) {
  static std::list<KnownPeople> kept;
  return Matcher::for_naming(kept.emplace_back(KnownPeople::of(known)), calibration(), rate);
}

PhotoFaces photo_of(const Matrix& faces) { return {std::vector<Face>(faces.rows()), faces}; }

std::optional<Unknown> answer(const Matcher& matcher, const Matrix& faces) {
  return matcher.match(photo_of(faces)).front().unknown;
}

double share_named(const Matcher& matcher, const Matrix& faces) {
  const auto is_named = [&](const auto& face) { return !answer(matcher, face); };
  return static_cast<double>(
             std::count_if(faces.rowwise().begin(), faces.rowwise().end(), is_named)) /
         faces.rows();
}

// Toward `other` until its similarity to `face` is as given.
Vector leaning(VectorView face, VectorView other, float similarity) {
  const Vector aside = (other - other.dot(face) * face).normalized();
  return similarity * face + std::sqrt(1 - similarity * similarity) * aside;
}

TEST(Matcher, StrangersStayWithinTheStatedRateInGalleriesOfAnySize) {
  const Matrix strangers = crowd(1500, 1, 2).embeddings;
  for (const int people : {1, 3, 30, 500}) {
    for (const int photos : {1, 8, 30}) {
      const LabelledEmbeddings known = crowd(people, photos, 3);
      const Matcher matcher = matcher_of(known, 0.02);
      // Three people are too few to be each other's rivals, and each has half of the rate.
      EXPECT_LT(share_named(matcher, strangers), people == 3 ? 0.04 : 0.03)
          << people << " people x " << photos;
      EXPECT_EQ(share_named(matcher, known.embeddings.topRows(people)), 1);
    }
  }
}

TEST(Matcher, TheCohortGuardsOnePersonOfAGroupThatIsAlike) {
  // Their strangers' similarity of 0.64 is far above that of any two ordinary people.
  const Matrix group = crowd(1000, 1, 5, 1.5F).embeddings;
  EXPECT_LT(share_named(matcher_of(crowd(1, 1, 4, 1.5F)), group), 0.02);
}

TEST(Matcher, AGalleryOfLookAlikesGuardsAGroupThatTheCohortLacks) {
  const Matcher matcher = matcher_of(crowd(60, 2, 4, -1.5F));
  EXPECT_LT(share_named(matcher, crowd(1000, 1, 5, -1.5F).embeddings), 0.02);
}

TEST(Matcher, OnePersonUnderTwoNamesIsUnknownUnlessTheyShareAPhoto) {
  const Matrix same = crowd(1, 3, 9).embeddings;
  const Matrix others = crowd(18, 1, 6).embeddings;
  KnownPeople people{stacked(same.topRows(2), others)};
  const Matcher two_names = Matcher::for_naming(people, calibration(), 0.01);
  EXPECT_EQ(answer(two_names, same.row(2)), Unknown::kTwoNames);
  EXPECT_EQ(share_named(two_names, others), 1);

  people.distinct = {{0, 1}, {1, 0}};
  EXPECT_EQ(answer(Matcher::for_naming(people, calibration(), 0.01), same.row(0)), std::nullopt);
}

RC_GTEST_PROP(Matcher, ANameGoesOnlyToTheMostSimilarFace, (Seed seed)) {
  const Matrix faces = crowd(1, 4, seed).embeddings;
  Index closest = 0;
  (faces.bottomRows(3) * faces.row(0).transpose()).maxCoeff(&closest);

  const std::vector<Match> matches =
      matcher_of({faces.topRows(1), {0}}).match(photo_of(faces.bottomRows(3)));

  for (Index i = 0; i < 3; ++i) {
    const auto expected = i == closest ? std::nullopt : std::optional(Unknown::kNameTaken);
    RC_ASSERT(matches[i].unknown == expected);
  }
}

TEST(Matcher, AFaceThatIsTooPoorNeitherGetsANameNorTakesIt) {
  const Matrix faces = crowd(1, 2, 1).embeddings;
  PhotoFaces photo = photo_of(faces);
  photo.faces[0].quality.score = 0.2F;
  const std::vector<Match> matches = matcher_of({faces.topRows(1), {0}}).match(photo);
  EXPECT_EQ(matches[0].unknown, Unknown::kTooPoor);
  EXPECT_EQ(matches[1].unknown, std::nullopt);
}

TEST(Matcher, ASiblingFromTheSamePhotoIsNotTakenForThePerson) {
  const Matrix people = crowd(3, 1, 11).embeddings;
  const Vector sibling = leaning(people.row(0), people.row(1), 0.33F);
  const Vector again = leaning(sibling, people.row(0) + people.row(2), 0.9F);
  KnownPeople known{people.topRows(1)};
  EXPECT_EQ(answer(Matcher::for_naming(known, calibration(), 0.01), again), std::nullopt);
  known.bystanders = {sibling};
  EXPECT_EQ(answer(Matcher::for_naming(known, calibration(), 0.01), again), Unknown::kNoMatch);
}

RC_GTEST_PROP(MatchRule, RivalsAndLowerRatesOnlyRaiseAThreshold, (Seed seed)) {
  const Matrix faces = crowd(*rc::gen::inRange(3, 9), 1, seed, *rc::gen::element(0, 2)).embeddings;
  const auto rule = MatchRule::for_pairs(calibration(), 0.01, *rc::gen::element(0, 50, 9000));
  const float plain = rule.compare(faces.row(0), faces.row(1)).threshold;
  RC_ASSERT(plain >= rule.least_threshold());
  RC_ASSERT(plain == rule.compare(faces.row(1), faces.row(0)).threshold);
  RC_ASSERT(plain <=
            rule.compare(faces.row(0), faces.row(1), faces.bottomRows(faces.rows() - 2)).threshold);
  RC_ASSERT(
      plain <
      MatchRule::for_pairs(calibration(), 0.001).compare(faces.row(0), faces.row(1)).threshold);
}

TEST(Matcher, LookAlikesWhoseFacesTellThemApartAreBothNamed) {
  const Matrix people = crowd(20, 1, 12).embeddings;
  const Vector look_alike = leaning(people.row(0), people.row(19), 0.5F);
  const KnownPeople known{stacked(people.topRows(18), look_alike)};
  // It is 0.66 from the first of them, and 1.1 from the other.
  const Vector face = leaning(people.row(0), people.row(18), 0.79F);
  EXPECT_EQ(answer(Matcher::for_naming(known, calibration(), 0.01), face), std::nullopt);
}

TEST(Looks, WrongPhotosUnderANameLeaveItsOwnerNamed) {
  const Matrix own = crowd(1, 21, 13).embeddings;
  LabelledEmbeddings known = crowd(30, 1, 14);
  known.embeddings.row(0) = own.row(0);
  known.embeddings = stacked(known.embeddings, crowd(3, 1, 15).embeddings);
  known.people.resize(33, 0);
  EXPECT_EQ(share_named(matcher_of(known, 1e-5), own.bottomRows(20)), 1);
}

TEST(Looks, APhotoUnderAnotherNameLeavesItsTrueOwnerNamed) {
  const Matrix own = crowd(1, 22, 13).embeddings;
  LabelledEmbeddings known = crowd(30, 1, 14);
  known.embeddings.row(0) = own.row(0);
  known.embeddings = stacked(known.embeddings, own.row(1));
  known.people.push_back(7);
  const Matcher matcher = matcher_of(known);
  for (Index row = 2; row < own.rows(); ++row) {
    const Match match = matcher.match(photo_of(own.row(row))).front();
    EXPECT_EQ(match.unknown, std::nullopt);
    EXPECT_EQ(match.nearest.front().person, 0);
  }
}

RC_GTEST_PROP(Looks, ARareOneOutlastsManyOthers, (Seed seed)) {
  const Matrix adult = crowd(1, 300, seed).embeddings;
  const Matrix baby = crowd(1, 3, seed + 1).embeddings;
  const Index place = *rc::gen::inRange(0, 300);
  LookGatherer gathered;
  for (Index i = 0; i < adult.rows(); ++i) {
    if (i == place) gathered.add(baby.row(0));
    gathered.add(adult.row(i));
  }
  gathered.settle();
  RC_ASSERT(gathered.looks().means().rows() <= 12);
  RC_ASSERT(gathered.mean().isApprox((adult.colwise().sum() + baby.row(0)) / 301, 1e-3F));
  RC_ASSERT((gathered.looks().means() * baby.row(0).transpose()).maxCoeff() > 0.3F);
}

// Two siblings, whose photos at three months are as alike as one child's.
KnownPeople siblings(const Matrix& babies) {
  KnownPeople people{.templates = Matrix(2, babies.cols()), .looks = std::vector<Looks>(2)};
  for (const int person : {0, 1}) {
    const std::string year = person == 0 ? "2010" : "2013";
    LookGatherer gathered(period_of(year + "-01-01"));
    gathered.add(babies.row(person), period_of(year + "-04-01"));
    people.set(person, gathered);
  }
  return people;
}

TEST(Looks, ABabyIsTheSiblingWhoWasOneThen) {
  const Matrix babies = crowd(1, 3, 16).embeddings;
  const KnownPeople people = siblings(babies);
  const Matcher matcher = Matcher::for_naming(people, calibration(), 0.01);
  const auto named_in = [&](const char* date) {
    const Match match = matcher.match(photo_of(babies.row(2)), period_of(date)).front();
    return match.unknown ? -1 : match.nearest.front().person;
  };
  EXPECT_EQ(named_in("2010-05-01"), 0);
  EXPECT_EQ(named_in("2013-05-01"), 1);
  EXPECT_EQ(named_in("2008"), -1);
  EXPECT_EQ(named_in(""), -1);
}

TEST(Calibration, WithNoCohortThePairThresholdIsThatOfRandomDirections) {
  // In d dimensions, the cosine of two random directions is about normal with variance 1 / d.
  const Calibration plain = Calibration::fit(crowd(40, 10, 1), Matrix(), "them");
  EXPECT_NEAR(MatchRule::for_pairs(plain, 0.001).least_threshold(), 3.09 / std::sqrt(96), 0.03);
}

TEST(Calibration, APlainOneKeepsItsThresholds) {
  // A distance of 1 is a similarity of 0.5. One in a thousand lies 0.731 steps further, at 0.854.
  const Calibration plain =
      Calibration::from_plain(R"({"source": "", "pairs": {"tenth": -1.2, "hundredth": -1}})");
  EXPECT_NEAR(MatchRule::for_pairs(plain, 0.001).least_threshold(), 0.6355, 1e-4);
  EXPECT_NEAR(MatchRule::for_pairs(plain, 0.01).least_threshold(), 0.5, 1e-5);
}

TEST(Calibration, ItComesBackFromItsBytesUnchanged) {
  const std::string bytes = calibration().encoded();
  const Calibration back = Calibration::decode(bytes);
  EXPECT_EQ(back.cohort, calibration().cohort);
  EXPECT_EQ(back.ratio(1e-4), calibration().ratio(1e-4));
  EXPECT_EQ(back.widest_spacing, calibration().widest_spacing);
  EXPECT_THAT([&] { Calibration::decode(bytes.substr(0, 99)); }, FailsWith("damaged"));
}

TEST(Calibration, AnEncoderThatGivesOneAnswerIsRefused) {
  LabelledEmbeddings faces = crowd(10, 2, 1);
  faces.embeddings.rowwise() = Vector(faces.embeddings.row(0));
  EXPECT_THAT([&] { Calibration::fit(faces, Matrix(), "them"); }, FailsWith("apart"));
}

}  // namespace
}  // namespace facespan
