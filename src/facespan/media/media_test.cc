#include "facespan/core/testing.h"
#include "facespan/media/cuts.h"
#include "facespan/media/image_file.h"
#include "facespan/media/motion_detector.h"
#include "facespan/media/output_folder.h"
#include "facespan/media/outputs.h"
#include "facespan/media/reduced_photo.h"
#include "facespan/media/video.h"

namespace facespan {
namespace {

Image noise(cv::Size size, int channels, std::uint64_t seed) {
  Image image(size, CV_8UC(channels));
  cv::RNG(seed).fill(image, cv::RNG::UNIFORM, 0, 256);
  return image;
}

RC_GTEST_PROP(Images, APngInMemoryHasEveryPixel, (std::uint64_t seed, bool is_gray)) {
  const Image image =
      noise({*rc::gen::inRange(1, 40), *rc::gen::inRange(1, 40)}, is_gray ? 1 : 3, seed);
  RC_ASSERT(cv::norm(decode_image(encode_image(image, ".png")), image) == 0);
}

TEST(Images, BytesThatAreNoPhotoAreRefusedByTheirName) {
  const std::string png = encode_image(noise({64, 64}, 3, 1), ".png");
  EXPECT_THAT([&] { decode_image(png.substr(0, png.size() / 2), "half.png"); },
              FailsWith("half.png: it is damaged"));
  EXPECT_THAT([] { decode_image("", "none.jpg"); }, FailsWith("none.jpg: the file is empty"));
  EXPECT_THROW(decode_image("<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>"),
               PhotoError);
}

TEST(Images, TheNameOfBytesIsNeverOpened) {
  const ScratchFolder scratch;
  // One grey pixel, in a format that is known by its name alone.
  write_file(scratch / "a.tga", std::string("\0\0\3\0\0\0\0\0\0\0\0\0\1\0\1\0\10\0\177", 19));
  ASSERT_EQ(read_image(scratch / "a.tga").total(), 1);
  EXPECT_THROW(decode_image("no photo at all", scratch / "a.tga"), PhotoError);
}

// With EXIF data that holds only that.
std::string with_orientation(std::string jpeg, int orientation) {
  std::string exif("\xFF\xE1\0\42Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0?\0\0\0\0\0\0", 36);
  exif[exif.find('?')] = static_cast<char>(orientation);
  return jpeg.insert(2, exif);
}

TEST(Jpegs, HaveOneKeyWhateverTheirTagsButNotWhateverTheirOrientation) {
  const auto key_of = [](const std::string& file) { return decode_image(file).tags.coded_key(); };
  const std::string jpeg = encode_image(noise({64, 48}, 3, 1), ".jpg");
  const std::string comment("\xFF\xFE\0\4\xFF\xD9", 6);  // It holds an end marker.
  EXPECT_EQ(key_of(with_orientation(jpeg, 1)), key_of(jpeg));
  EXPECT_EQ(key_of(std::string(jpeg).insert(2, comment) + "a clip"), key_of(jpeg));
  EXPECT_EQ(key_of(jpeg.substr(0, jpeg.size() - 2)), key_of(jpeg));
  EXPECT_NE(key_of(with_orientation(jpeg, 3)), key_of(jpeg));

  Image retouched = noise({64, 48}, 3, 1);
  retouched(cv::Rect(60, 44, 4, 4)) = 0;
  EXPECT_NE(key_of(encode_image(retouched, ".jpg").insert(2, comment)), key_of(jpeg));
  EXPECT_FALSE(decode_image(encode_image(retouched, ".png")).tags.coded_key);
}

TEST(Jpegs, TheirHalvesAndPartsAreThoseOfTheUprightPhoto) {
  const ScratchFolder scratch;
  const cv::Rect part(37, 21, 50, 70);
  for (const int channels : {1, 3}) {
    const std::string jpeg =
        encode_image(resized(noise({9, 7}, channels, 2), {204, 150}), ".jpg", 85);
    for (int orientation = 1; orientation <= 8; ++orientation) {
      write_file(scratch / "a.jpg", with_orientation(jpeg, orientation));
      const Image whole = read_image(scratch / "a.jpg");
      const ReducedPhoto photo =
          read_reduced(scratch / "a.jpg", [](int side) { return side == 204; });
      ASSERT_EQ(photo.reduction, 2);
      ASSERT_EQ(photo.size, whole.size());
      EXPECT_LE(cv::norm(photo.image, resized(whole, whole.size() / 2), cv::NORM_INF), 12);
      EXPECT_LE(cv::norm(photo.part(part), whole(part), cv::NORM_INF), 8) << orientation;
    }
  }
}

TEST(Jpegs, AFlawedOneIsNotReduced) {
  const ScratchFolder scratch;
  const std::string jpeg = encode_image(noise({64, 48}, 3, 1), ".jpg");
  const auto read = [&](std::size_t bytes) {
    write_file(scratch / "a.jpg", jpeg.substr(0, bytes));
    return read_reduced(scratch / "a.jpg", [](int) { return true; });
  };
  EXPECT_EQ(read(jpeg.size() - 2).image.size(), cv::Size(64, 48));
  EXPECT_THAT([&] { read(jpeg.size() / 2); }, FailsWith("it is damaged"));
}

TEST(Boxes, OverlapIsIntersectionOverUnion) {
  EXPECT_FLOAT_EQ(overlap({0, 0, 4, 4}, {2, 0, 4, 4}), 8.0F / 24);
  EXPECT_EQ(overlap({0, 0, 4, 4}, {4, 0, 4, 4}), 0);
}

TEST(Cuts, AFlashIsNoneAndAnotherSceneIsOne) {
  const auto scene = [](int seed) {
    return Image(resized(noise({8, 6}, 3, seed), {160, 120}) / 2);
  };
  CutFinder finder;
  EXPECT_FALSE(finder.cuts_to(scene(1)));
  EXPECT_FALSE(finder.cuts_to(scene(1) + cv::Scalar::all(100)));
  EXPECT_TRUE(finder.cuts_to(scene(2)));
}

TEST(Times, AreWrittenAsPlayersShowThem) {
  EXPECT_EQ(time_text(62.34), "1:02.3");
  EXPECT_EQ(time_text(3602.3), "1:00:02.3");
}

TEST(Outputs, NoneReplacesAnInputUnderAnyName) {
  const ScratchFolder scratch;
  write_file(scratch / "in/a.png", "a photo");
  std::filesystem::create_symlink(scratch / "in", scratch / "link");
  const ProtectedInputs inputs(std::vector{scratch / "in/a.png"});
  EXPECT_THAT([&] { inputs.check(scratch / "link/../link/a.png"); }, FailsWith("is an input"));
  EXPECT_NO_THROW(inputs.check(scratch / "link/b.png"));

  const std::vector<PhotoFile> photos{{scratch / "in/a.png", "a.png"}};
  EXPECT_THAT([&] { OutputFolder(scratch / "link", {}, photos, OutputFolder::Holds::kCopies); },
              FailsWith("would replace"));
}

TEST(Outputs, PhotosOfOneNameGetTwoCopies) {
  const ScratchFolder scratch;
  const std::vector<PhotoFile> photos{{"/x/a.heic", "a.heic"}, {"/y/A.jpg", "A.jpg"}};
  const OutputFolder folder(scratch / "out", {}, photos, OutputFolder::Holds::kCopies);
  EXPECT_EQ(folder.copy_path(0).filename(), "a.jpg");
  EXPECT_EQ(folder.copy_path(1).filename(), "A-2.jpg");
}

TEST(MotionDetector, NoiseIsNoMotionButASmallFaceAndASlowChangeAre) {
  cv::RNG random(1);
  const auto scene = [&](int brightness) {
    Image sketch(192, 256, CV_8UC3);
    random.fill(sketch, cv::RNG::NORMAL, cv::Scalar::all(brightness), cv::Scalar::all(8));
    return sketch;
  };
  MotionDetector detector;
  EXPECT_TRUE(detector.sees_motion(scene(100)));
  for (int frame = 0; frame < 20; ++frame) EXPECT_FALSE(detector.sees_motion(scene(100)));

  Image with_face = scene(100);
  with_face(cv::Rect(101, 50, 8, 11)) += cv::Scalar::all(40);  // 40 pixels of a 720p frame.
  EXPECT_TRUE(detector.sees_motion(with_face));
  EXPECT_TRUE(detector.sees_motion(scene(100)));
  EXPECT_FALSE(detector.sees_motion(scene(102)));
  EXPECT_TRUE(std::ranges::any_of(std::array{104, 106, 108, 110},
                                  [&](int level) { return detector.sees_motion(scene(level)); }));
}

}  // namespace
}  // namespace facespan
