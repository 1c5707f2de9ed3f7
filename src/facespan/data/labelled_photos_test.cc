#include "facespan/data/labelled_photos.h"

#include "facespan/core/testing.h"

namespace facespan {
namespace {

using ::testing::ElementsAre;

class Listing : public ::testing::Test {
 protected:
  LabelledPhotos list(const std::vector<std::string>& files, const LabelSource& source = {}) {
    for (const std::string& file : files) write_file(folder / file, "");
    return list_labelled_photos(folder.path(), source);
  }

  static std::vector<std::string> labels(const LabelledPhotos& listing) {
    std::vector<std::string> result;
    result.reserve(listing.photos.size());
    for (const LabelledPhoto& photo : listing.photos) result.push_back(photo.label);
    return result;
  }

  ScratchFolder folder;
};

TEST_F(Listing, SubfoldersGiveLabelsAndLoosePhotosAreNamed) {
  const LabelledPhotos listing = list({"s10/a.jpg", "s2/trip/b.PNG", "s2/notes.txt", "loose.jpg"});

  EXPECT_THAT(labels(listing), ElementsAre("s2", "s10"));
  ASSERT_EQ(listing.skipped.size(), 1);
  EXPECT_EQ(listing.skipped[0].path, folder / "loose.jpg");
}

TEST_F(Listing, CountersInFileNamesAreNotPartOfTheName) {
  const LabelledPhotos listing = list({"Ada Lovelace.jpg", "Ada_Lovelace_0002.jpg", "Bo - Copy.jpg",
                                       "bo (2).JPG", "s1_1.pgm", "李雷-3.png"});

  EXPECT_THAT(labels(listing),
              ElementsAre("Ada Lovelace", "Ada Lovelace", "bo", "bo", "s1", "李雷"));
}

TEST_F(Listing, NumbersThatTellPeopleApartStay) {
  EXPECT_THAT(
      labels(list({"01.tga", "02.tga", "person_1.jpg", "person_2_1.jpg", "s1.pgm", "s2.pgm"})),
      ElementsAre("01", "02", "person_1", "person_2", "s1", "s2"));
}

TEST_F(Listing, ACamerasFileNamesAreNotOnePerson) {
  EXPECT_THAT([&] { list({"IMG_0001.jpg", "DSC02.jpg"}); }, FailsWith("not a person's"));
}

TEST_F(Listing, TrainAndTestFoldersAreTheSetsOwnSplit) {
  const LabelledPhotos listing = list({"test/sad/1.jpg", "train/happy/2.jpg"});

  EXPECT_THAT(labels(listing), ElementsAre("sad", "happy"));
  EXPECT_EQ(listing.photos[0].part, Part::kTest);
  EXPECT_EQ(listing.photos[1].part, Part::kTraining);
}

TEST_F(Listing, TheHoldingFolderCanBeTheGroup) {
  EXPECT_EQ(list({"smile/ada/1.jpg"}, {.group = "folder"}).photos[0].group, "ada");
}

TEST_F(Listing, ATableFromASpreadsheetReadsAsACleanOne) {
  write_file(folder / "list.csv",
             "\xEF\xBB\xBFMy photos\r\n\r\nFile;Person\r\na\\1.jpg; Ada\r\n;\r\n2.jpg;ADA\r\n"
             "3.jpg;\"O\"\"Neil; Bo\"\r\n");

  const LabelledPhotos listing = list_labelled_photos(folder / "list.csv");

  EXPECT_THAT(labels(listing), ElementsAre("Ada", "Ada", "O\"Neil; Bo"));
  EXPECT_EQ(listing.photos[0].path, folder / "a/1.jpg");
}

}  // namespace
}  // namespace facespan
