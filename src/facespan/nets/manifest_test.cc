#include "facespan/nets/manifest.h"

#include "facespan/core/testing.h"
#include "facespan/nets/partial_file.h"

namespace facespan {
namespace {

class Manifests : public testing::Test {
 protected:
  Manifest read(const std::string& top, const std::string& input) const {
    write_file(scratch_ / "mine.toml",
               fmt::format("job = 'describe-images'\nfile = 'a.onnx'\nsha256 = "
                           "'{}'\n{}\n[input]\nsize = [96, 112]\n{}",
                           std::string(64, 'A'), top, input));
    return read_manifest(scratch_ / "mine.toml");
  }

 private:
  ScratchFolder scratch_;
};

TEST_F(Manifests, SayHowANetworkIsFed) {
  const Manifest manifest = read("", "colour = 'bgr'\nmean = [1, 2, 3]");
  EXPECT_EQ(manifest.name, "mine");
  EXPECT_EQ(manifest.sha256, std::string(64, 'a'));
  EXPECT_EQ(manifest.input.size, cv::Size(96, 112));
  EXPECT_EQ(manifest.input.colour, Colour::kBgr);
  EXPECT_THAT(manifest.input.mean, testing::ElementsAre(1, 2, 3));
}

TEST_F(Manifests, AMistakeIsNamed) {
  EXPECT_THAT([&] { read("license = 'MIT'", "colour = 'rgb'"); }, FailsWith("licence"));
  EXPECT_THAT([&] { read("", "colour = 'rgb'\ndivisor = [1, 0, 1]"); },
              FailsWith("'divisor' cannot be 0"));
  EXPECT_THAT([&] { read("hub = 'a/b'", "colour = 'rgb'"); }, FailsWith("'bytes'"));
}

TEST_F(Manifests, TextThatIsNoTomlIsRefusedWithItsLine) {
  for (const char* line : {"[&", "[[[a]]]", "licence = свободная", "é = 1", "bytes = 1 あ"})
    EXPECT_THAT([&] { read(line, "colour = 'rgb'"); }, FailsWith("line 4")) << line;
}

TEST_F(Manifests, OnlyWhatChangesTheNumbersChangesTheFingerprint) {
  const std::string plain = fingerprint(read("", "colour = 'rgb'"));
  EXPECT_EQ(fingerprint(read("licence = 'MIT'\ndefault = true", "colour = 'rgb'")), plain);
  EXPECT_NE(fingerprint(read("", "colour = 'bgr'")), plain);
  EXPECT_NE(fingerprint(read("layer = 'pool'", "colour = 'rgb'")), plain);
}

RC_GTEST_PROP(PartialFile, ResumesWhereverItWasCut, (const std::string& bytes)) {
  const ScratchFolder scratch;
  const auto cut = *rc::gen::inRange<std::size_t>(0, bytes.size() + 1);
  PartialFile(scratch / "part", std::ssize(bytes)).append(bytes.substr(0, cut));

  PartialFile again(scratch / "part", std::ssize(bytes));
  again.append(bytes.substr(again.size()));
  RC_ASSERT(again.take() == bytes);
  RC_ASSERT(!std::filesystem::exists(scratch / "part"));
}

}  // namespace
}  // namespace facespan
