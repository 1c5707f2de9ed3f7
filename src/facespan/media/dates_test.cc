#include "facespan/media/dates.h"

#include "facespan/core/testing.h"

namespace facespan {
namespace {

TEST(Dates, TheyAreAsExactAsTheirSource) {
  for (const auto& [written, date] :
       std::map<std::string, std::string>{{"2019:07:14 18:30:05+0200", "2019-07-14T18:30:05+02:00"},
                                          {"2019-07-14T16:30:05.000000Z", "2019-07-14T16:30:05Z"},
                                          {"1985-06-01", "1985-06-01"},
                                          {"1985-06", "1985-06"},
                                          {"1962", "1962"},
                                          {"1962:00:00 00:00:00", "1962"},
                                          {"0000:00:00 00:00:00", ""},
                                          {"1970-01-01T00:00:00Z", ""},
                                          {"2019:02:30 10:00:00", ""},
                                          {"20190714", ""}})
    EXPECT_EQ(date_from(written), date) << written;
}

TEST(Dates, PhonesAndMessengersPutThemInNames) {
  for (const auto& [name, date] : std::map<std::string, std::string>{
           {"IMG-20190714-WA0003.jpg", "2019-07-14"},
           {"IMG_20190714_183005.jpg", "2019-07-14T18:30:05"},
           {"IMG20190714183005.jpg", "2019-07-14T18:30:05"},
           {"20190714_183005(1).mp4", "2019-07-14T18:30:05"},
           {"PXL_20190714_163005123.MP.jpg", "2019-07-14T16:30:05Z"},
           {"photo_2019-07-14_18-30-05.jpg", "2019-07-14T18:30:05"},
           {"signal-2019-07-14-183005.jpeg", "2019-07-14T18:30:05"},
           {"WhatsApp Image 2019-07-14 at 18.30.05.jpeg", "2019-07-14T18:30:05"},
           {"Screenshot 2019-07-14 at 10.30.05 PM.png", "2019-07-14"},
           {"FB_IMG_1563121805000.jpg", "2019-07-14T16:30:05Z"},
           {"Scan_20240102.jpg", ""},
           {"3f20190714ab.jpg", ""},
           {"120190714_n.jpg", ""},
           {"IMG_20190230.jpg", ""},
           {"IMG_20990101.jpg", ""},
           {"1962.jpg", ""}})
    EXPECT_EQ(date_in_name(name), date) << name;
}

TEST(Dates, LocalTimeMayBeInAnotherYear) {
  EXPECT_EQ(local_time("2020-01-01T07:30:00Z", "-0800"), "2019-12-31T23:30:00-08:00");
  EXPECT_EQ(local_time("2020-02-28T20:00:00Z", "+0530"), "2020-02-29T01:30:00+05:30");
  EXPECT_EQ(local_time("2020-01-01T07:30:00Z", ""), "2020-01-01T07:30:00Z");
}

TEST(Dates, ATypedOneStartsWithItsYear) {
  EXPECT_EQ(typed_date(" 1985/6/1 "), "1985-06-01");
  EXPECT_THAT([] { typed_date("6/1/1985"); }, FailsWith("2019-07-14"));
  EXPECT_THAT([] { typed_date("1985-13"); }, FailsWith("1985-13"));
  EXPECT_THAT([] { typed_date("2985"); }, FailsWith("yet to come"));
}

TEST(Dates, AnAgeRisesOnTheBirthday) {
  EXPECT_EQ(months_of_age("2010-03-15", "2015-03-14T23:00:00"), 59);
  EXPECT_EQ(months_of_age("2010-03-15", "2015-03-15"), 60);
  EXPECT_EQ(months_of_age("2010-11-15", "2010"), 0);
  EXPECT_EQ(months_of_age("2010-03-15", "2010-02"), std::nullopt);
}

RC_GTEST_PROP(Dates, ADayLiesWithinItsMonthAndItsYear, ()) {
  const std::string date = date_of_timestamp(*rc::gen::inRange<std::int64_t>(1, 2'000'000'000));
  for (const std::size_t length : {4, 7, 10}) {
    const Period around = *period_of(date.substr(0, length));
    RC_ASSERT(around.first <= period_of(date)->first && period_of(date)->last <= around.last);
    RC_ASSERT(around.last - around.first < 1);
  }
}

}  // namespace
}  // namespace facespan
