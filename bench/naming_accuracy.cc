// Prints the figures of docs/accuracy.md that need many galleries. Each photo is embedded once, and
// the galleries go through the same Calibration and Matcher as `identify`.
//
//   naming_accuracy DATA_FOLDER [builtin]

#include <fstream>
#include <map>
#include <ranges>
#include <sstream>

#include "facespan/core/random.h"
#include "facespan/data/labelled_photos.h"
#include "facespan/face/calibrate.h"
#include "facespan/face/demo_faces.h"
#include "facespan/face/matcher.h"
#include "facespan/face/verifier.h"
#include "facespan/gallery/identifier.h"
#include "facespan/media/photo_batch.h"

namespace facespan {
namespace {

constexpr int kDraws = 200;  // A tenth as many where each needs a calibration.

// A photo with no face has an embedding of zeros, so it counts as a miss.
struct Faces {
  LabelledEmbeddings all;
  std::map<std::string, Index> row_of_file;  // By the file's name, less its extension.
};

Faces embed(const FaceReader& reader, const std::vector<LabelledPhoto>& photos) {
  Faces faces;
  std::map<std::string, int> numbers;
  std::vector<Path> paths;
  for (const LabelledPhoto& photo : photos) {
    faces.row_of_file[photo.path.stem()] = std::ssize(paths);
    faces.all.people.push_back(numbers.try_emplace(photo.label, numbers.size()).first->second);
    paths.push_back(photo.path);
  }
  const Index length = reader.read_main_face(read_image(demo_face(1, 1)))->size();
  faces.all.embeddings = Matrix::Zero(std::ssize(paths), length);
  for_each_photo(
      paths, "Embedding", [&](Index, const Image& photo) { return reader.read_main_face(photo); },
      [&](Index i, const std::optional<Vector>& embedding) {
        if (embedding) faces.all.embeddings.row(i) = *embedding;
      },
      [](const Skipped& skipped) { throw PhotoError(skipped.path, skipped.cause); });
  return faces;
}

void print_pairs_at_best_threshold(const Faces& faces, const Path& pairs_file) {
  std::vector<std::pair<float, bool>> pairs;
  std::ifstream file(pairs_file);
  for (std::string line; std::getline(file, line);) {
    std::istringstream stream(line);
    const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    if (words.size() < 3) continue;
    const bool same = words.size() == 3;
    const auto embedding = [&](const std::string& name, const std::string& number) {
      return faces.all.embeddings.row(faces.row_of_file.at(fmt::format("{}_{:0>4}", name, number)));
    };
    pairs.emplace_back(
        embedding(words[0], words[1]).dot(embedding(words[same ? 0 : 2], words.back())), same);
  }
  std::ranges::sort(pairs);
  Index right = std::ranges::count(pairs | std::views::values, true);
  Index best = right;
  for (const bool same : pairs | std::views::values) best = std::max(best, right += same ? -1 : 1);
  fmt::print("{} pairs: {:.2f} % right at the best threshold\n", pairs.size(),
             100.0 * best / pairs.size());
}

struct Share {
  Index hits = 0;
  Index count = 0;

  void add(bool hit) {
    hits += hit ? 1 : 0;
    ++count;
  }
  double percent() const { return 100.0 * hits / count; }
};

void print_verification(const LabelledEmbeddings& faces, const Calibration& calibration) {
  const float threshold = calibration.pair_threshold(VerifierOptions{}.false_match_rate);
  const Matrix similarities = faces.embeddings * faces.embeddings.transpose();
  Share same;
  Share strangers;
  for (Index i = 0; i < similarities.rows(); ++i) {
    for (Index j = 0; j < i; ++j) {
      (faces.people[i] == faces.people[j] ? same : strangers).add(similarities(i, j) >= threshold);
    }
  }
  fmt::print("verify accepts {:.3f} % of {} stranger pairs and {:.1f} % of true ones\n",
             strangers.percent(), strangers.count, same.percent());
}

// Enrols `each` random photos of `people` random people, and tries `tried` more of each and of
// everybody else. With no calibration given, each draw fits one on its enrolled photos alone.
void print_identification(const LabelledEmbeddings& faces, const Calibration* calibration,
                          int people, int each, int tried) {
  std::vector<std::vector<Index>> rows = faces.rows_by_person();
  Share right;
  Share strangers;
  Random random = random_stream(1, people);
  for (int draw = 0; draw < (calibration ? kDraws : kDraws / 10); ++draw) {
    std::ranges::shuffle(rows, random);
    for (std::vector<Index>& own : rows) std::ranges::shuffle(own, random);
    std::ranges::stable_partition(rows,
                                  [&](const auto& own) { return std::ssize(own) >= each + tried; });

    std::vector<Index> enrolled;
    LabelledEmbeddings known;
    for (int person = 0; person < people; ++person) {
      enrolled.insert(enrolled.end(), rows[person].begin(), rows[person].begin() + each);
      known.people.resize(enrolled.size(), person);
    }
    known.embeddings = faces.embeddings(enrolled, Eigen::placeholders::all);
    const Matcher matcher(known,
                          calibration ? *calibration : Calibration::fit(known, "the gallery"),
                          IdentifierOptions{}.false_match_rate);
    for (int person = 0; person < std::ssize(rows); ++person) {
      const int first = person < people ? each : 0;
      for (const Index row : rows[person] | std::views::drop(first) | std::views::take(tried)) {
        const Match match = matcher.match(faces.embeddings.row(row)).front();
        if (person < people) {
          right.add(match.named && match.nearest.front().person == person);
        } else {
          strangers.add(match.named);
        }
      }
    }
  }
  fmt::print("{} people x {}: {:.1f} % named rightly", people, each, right.percent());
  if (strangers.count > 0) fmt::print(", {:.2f} % of strangers named", strangers.percent());
  fmt::print("\n");
}

void print_figures(const Path& data, bool builtin) {
  const FaceReader reader({.builtin = builtin});
  const Calibration calibration = calibrate_on_demo_faces(reader, kDemoPeople, kDemoPhotosEach);
  fmt::print("Encoder: {}, separation {:.3f}\n", reader.encoder().identity().name,
             calibration.separation);

  fmt::print("\nORL\n");
  const Faces orl = embed(reader, list_labelled_photos(data / "orl").photos);
  print_identification(orl.all, nullptr, 30, 5, 5);
  print_identification(orl.all, &calibration, 40, 1, 9);

  fmt::print("\nOne class of students, neutral and pulling faces\n");
  std::vector<LabelledPhoto> students = list_labelled_photos(data / "uw-tga/neutral").photos;
  std::ranges::copy(list_labelled_photos(data / "uw-tga/interesting").photos,
                    std::back_inserter(students));
  const Faces students_faces = embed(reader, students);
  print_verification(students_faces.all, calibration);
  for (const int people : {4, 12, 20})
    print_identification(students_faces.all, &calibration, people, 1, 1);

  fmt::print("\nLFW\n");
  const Faces lfw = embed(reader, list_labelled_photos(data / "lfw/images").photos);
  print_pairs_at_best_threshold(lfw, data / "lfw/pairs.txt");
  print_verification(lfw.all, calibration);
  for (const int people : {1, 2, 10, 50, 300})
    print_identification(lfw.all, &calibration, people, 1, 1);
  for (const int people : {2, 10, 50}) print_identification(lfw.all, &calibration, people, 10, 1);
}

}  // namespace
}  // namespace facespan

int main(int count, char** arguments) try {
  if (count < 2) throw facespan::InputError("usage: naming_accuracy DATA_FOLDER [builtin]");
  facespan::print_figures(arguments[1], count > 2);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
