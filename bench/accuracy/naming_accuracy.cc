// Prints the tables of docs/accuracy.md that need many galleries. Each photo is embedded once, and
// the galleries go through the same Calibration and Matcher as `identify`.
//
//   naming_accuracy DATA_FOLDER [ENCODER]

#include <fstream>
#include <iterator>
#include <map>
#include <opencv2/imgproc.hpp>
#include <ranges>
#include <sstream>

#include "face_set.h"
#include "facespan/face/detect/quarter_turns.h"
#include "facespan/face/match/calibrate.h"
#include "facespan/media/photo_files.h"
#include "facespan/pipeline/networks.h"

namespace facespan {
namespace {

using Photos = std::vector<LabelledPhoto>;

// Those below `folder` for which `label_of` gives a label.
Photos photos_in(const Path& folder, const std::function<std::string(const Path&)>& label_of) {
  Photos photos;
  for (const PhotoFile& file : list_photos({&folder, 1}).photos) {
    if (const std::string label = label_of(file.path); !label.empty()) {
      photos.push_back({file.path, label});
    }
  }
  return photos;
}

std::string folder_of(const Path& path) { return path.parent_path().filename(); }
std::string stem_of(const Path& path) { return path.stem(); }

Photos fgnet(const Path& data, int youngest, int oldest) {
  return photos_in(data / "groups/fgnet", [&](const Path& path) {
    const int age = std::stoi(stem_of(path).substr(4, 2));
    return youngest <= age && age <= oldest ? folder_of(path) : "";
  });
}

// The first two photos of each of the first `people` who have two.
Photos two_each(const Photos& photos, std::size_t people) {
  Photos chosen;
  for (std::size_t i = 1; i < photos.size() && chosen.size() < 2 * people; ++i) {
    const bool is_second = photos[i].label == photos[i - 1].label &&
                           (i == 1 || photos[i].label != photos[i - 2].label);
    if (is_second) chosen.insert(chosen.end(), {photos[i - 1], photos[i]});
  }
  return chosen;
}

Degradation blur(double sigma) {
  return [=](const Image& photo) {
    Image result;
    cv::GaussianBlur(photo, result, {}, sigma);
    return result;
  };
}

Degradation shrink(int factor) {
  return [=](const Image& photo) { return resized(photo, photo.size() / factor); };
}

Degradation turn(int quarters) {
  return [=](const Image& photo) { return quarter_turned(photo, quarters); };
}

Image darken(const Image& photo) { return photo / 10; }

// Over the nose and mouth of a face in the middle of an LFW photo.
Image mask(const Image& photo) {
  Image result = photo.clone();
  cv::rectangle(result, cv::Rect(85, 132, 80, 53), {170, 205, 230}, cv::FILLED);
  return result;
}

double best_accuracy_on_pairs(const FaceSet& set, const Path& pairs_file) {
  std::map<std::string, Index> rows;
  for (const Path& path : set.paths) rows.emplace(path.stem(), rows.size());
  std::vector<std::pair<float, bool>> pairs;
  std::ifstream file(pairs_file);
  for (std::string line; std::getline(file, line);) {
    std::istringstream stream(line);
    const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    if (words.size() < 3) continue;
    const bool same = words.size() == 3;
    const auto embedding = [&](const std::string& name, const std::string& number) {
      return set.all.embeddings.row(rows.at(fmt::format("{}_{:0>4}", name, number)));
    };
    pairs.emplace_back(
        embedding(words[0], words[1]).dot(embedding(words[same ? 0 : 2], words.back())), same);
  }
  std::ranges::sort(pairs);
  Index right = std::ranges::count(pairs | std::views::values, true);
  Index best = right;
  for (const bool same : pairs | std::views::values) best = std::max(best, right += same ? -1 : 1);
  return 100.0 * best / pairs.size();
}

// Strangers who pass, and in brackets known faces that do.
std::string cell(const Rates& rates, int digits = 1) {
  const std::string known = rates.known.text(0);
  return rates.strangers.text(digits) + (known.empty() ? "" : " (" + known + ")");
}

class Figures {
 public:
  Figures(Path data, const std::string& encoder)
      : data_(std::move(data)),
        analyser_(open_analyser({.builtin = encoder == kBuiltin, .encoder = encoder})),
        calibration_(standard_calibration(analyser_)),
        lfw_photos_(photos_in(data_ / "lfw/images", folder_of)),
        lfw_(FaceSet::of(analyser_, lfw_photos_)) {
    fmt::print("Encoder: {}, separation {:.3f}\n", analyser_.encoder().identity().name,
               calibration_.separation);
  }

  void print_groups() const {
    fmt::print("\n| Group | Faces | verify | 1 | 4 | 12 | 50 | 1 among 20 | 3 among 20 |\n");
    print_group("ORL", photos_in(data_ / "orl", folder_of));
    print_group("Students", photos_in(data_ / "uw-tga", [](const Path& path) {
                  const std::string folder = folder_of(path);
                  return folder == "neutral" || folder == "interesting" ? stem_of(path) : "";
                }));
    for (const auto& [youngest, oldest] : {std::pair(0, 5), {6, 12}, {13, 19}, {20, 69}}) {
      print_group(fmt::format("FG-NET, {} to {}", youngest, oldest),
                  fgnet(data_, youngest, oldest));
    }
    print_group("CFP, profiles", photos_in(data_ / "groups/cfp", [](const Path& path) {
                  return stem_of(path).starts_with("profile") ? folder_of(path) : "";
                }));
    std::map<std::string, Photos> groups;
    std::map<std::string, Index> first_unseen;  // The cohort's tool saw every second photo.
    Index place = 0;
    for (const LabelledPhoto& photo : photos_in(data_ / "groups/utkface", stem_of)) {
      first_unseen.try_emplace(folder_of(photo.path), ++place % 2);
      groups[folder_of(photo.path)].push_back(photo);
    }
    for (const auto& [name, photos] : groups) {
      print_group("UTKFace, " + name, photos, first_unseen[name]);
    }
  }

  void print_degraded() const {
    const Photos photos = two_each(lfw_photos_, 150);
    const FaceSet clear = FaceSet::of(analyser_, photos);
    fmt::print("\n| LFW | verify | 10 clear people | 50 clear people |\n");
    for (const auto& [name, degrade] :
         std::vector<std::pair<std::string, Degradation>>{{"as it is", {}},
                                                          {"blur of 2", blur(2)},
                                                          {"blur of 4", blur(4)},
                                                          {"blur of 6", blur(6)},
                                                          {"half size", shrink(2)},
                                                          {"a sixth of the size", shrink(6)},
                                                          {"a tenth of the light", darken},
                                                          {"masked", mask},
                                                          {"turned by 90 degrees", turn(1)},
                                                          {"upside down", turn(2)},
                                                          {"turned by 270 degrees", turn(3)}}) {
      const FaceSet degraded = FaceSet::of(analyser_, photos, degrade);
      fmt::print("| {} | {} | {} | {} |\n", name, cell(verification(degraded, calibration_), 2),
                 cell(identification(clear, calibration_, {.people = 10, .probes = &degraded})),
                 cell(identification(clear, calibration_, {.people = 50, .probes = &degraded})));
    }
  }

  void print_lfw() const {
    const Rates pairs = verification(lfw_, calibration_);
    fmt::print("\nLFW: {:.1f} % of its listed pairs right at the best threshold\n",
               best_accuracy_on_pairs(lfw_, data_ / "lfw/pairs.txt"));
    fmt::print("verify: {} % of stranger pairs, {} % of true pairs\n", pairs.strangers.text(3),
               pairs.known.text());
    for (const Galleries& galleries :
         std::vector<Galleries>{{1}, {2}, {10}, {50}, {300}, {500}, {10, 10}, {50, 10}}) {
      const Rates rates = identification(lfw_, calibration_, galleries);
      fmt::print("{} x {}: {} % named, {} % of strangers\n", galleries.people,
                 galleries.photos_each, rates.known.text(), rates.strangers.text(2));
    }
    Photos two;
    for (std::size_t i = 0; i < lfw_photos_.size(); ++i) {
      if (i < 2 || lfw_photos_[i].label != lfw_photos_[i - 2].label) two.push_back(lfw_photos_[i]);
    }
    const Rates even = verification(FaceSet::of(analyser_, two), calibration_);
    fmt::print("with up to two photos of a person: {} % and {} %\n", even.strangers.text(3),
               even.known.text());
    print_clusters("LFW", lfw_);
  }

  // Twenty strangers each, of a kind of face that the cohort lacks.
  void print_odd_kinds() const {
    for (const char* kind : {"strangers", "masked"}) {
      const FaceSet set = FaceSet::of(analyser_, photos_in(data_ / "more-cases" / kind, stem_of));
      fmt::print("{}: cluster joins {} pairs, and verify accepts {} %\n", kind,
                 clustering(set, calibration_).first.count,
                 verification(set, calibration_).strangers.text());
    }
  }

  void print_families() const {
    const FaceSet set = FaceSet::of(analyser_, photos_in(data_ / "groups/kinfacew", stem_of));
    const auto rule = MatchRule::for_pairs(calibration_, kUsualPairRate);
    Share passing;
    for (Index parent = 0; parent + 1 < std::ssize(set.faces); parent += 2) {
      passing.add(verified(set, rule, parent, parent + 1));
    }
    fmt::print("\nverify: {} % of {} parents with their child\n", passing.text(), passing.count);
    print_clusters("FG-NET to 8", FaceSet::of(analyser_, fgnet(data_, 0, 8)));
  }

 private:
  void print_group(const std::string& name, const Photos& photos,
                   std::optional<Index> first_unseen = {}) const {
    const FaceSet set = FaceSet::of(analyser_, photos);
    fmt::print("| {} | {} | {}", name, photos.size(), cell(verification(set, calibration_), 2));
    if (first_unseen)
      fmt::print("; {}", cell(verification(set, calibration_, *first_unseen, 2), 2));
    for (const Galleries& galleries :
         std::vector<Galleries>{{1}, {4}, {12}, {50}, {1, 1, &lfw_}, {3, 1, &lfw_}}) {
      fmt::print(" | {}", cell(identification(set, calibration_, galleries)));
    }
    fmt::print(" |\n");
  }

  void print_clusters(const std::string& name, const FaceSet& set) const {
    const auto [precision, recall] = clustering(set, calibration_);
    fmt::print("cluster on {}: precision {} %, recall {} %\n", name, precision.text(2),
               recall.text());
  }

  Path data_;
  FaceAnalyser analyser_;
  Calibration calibration_;
  Photos lfw_photos_;
  FaceSet lfw_;
};

}  // namespace
}  // namespace facespan

int main(int count, char** arguments) try {
  if (count < 2) throw facespan::InputError("usage: naming_accuracy DATA_FOLDER [ENCODER]");
  const facespan::Figures figures(arguments[1], count > 2 ? arguments[2] : "");
  figures.print_lfw();
  figures.print_groups();
  figures.print_families();
  figures.print_odd_kinds();
  figures.print_degraded();
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
