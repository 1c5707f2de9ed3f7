#include "facespan/evaluate/input_search.h"

#include <opencv2/imgproc.hpp>

#include "facespan/core/installation.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/evaluate/roc.h"
#include "facespan/evaluate/statistics.h"
#include "facespan/face/describe/align.h"
#include "facespan/face/match/cohort.h"
#include "facespan/face/match/demo_faces.h"
#include "facespan/face/match/scores.h"
#include "facespan/media/image_file.h"

namespace facespan {
namespace {

constexpr int kTrialPeople = 20;
constexpr int kTrialPhotosEach = 3;
constexpr int kTrialPortraits = 24;
constexpr int kUsualSide = 112;

// The share of true pairs that a working encoder accepts with 1 % of the false ones, at the least.
constexpr double kLeastAccepted = 0.85;

struct Scaling {
  std::string_view name;
  std::array<float, 3> mean;  // Of red, green and blue.
  std::array<float, 3> divisor;
};

constexpr auto kScalings = std::to_array<Scaling>({
    {"-1 to 1", {127.5F, 127.5F, 127.5F}, {127.5F, 127.5F, 127.5F}},
    {"0 to 255", {0, 0, 0}, {1, 1, 1}},
    {"0 to 1", {0, 0, 0}, {255, 255, 255}},
    {"ImageNet's", {123.675F, 116.28F, 103.53F}, {58.395F, 57.12F, 57.375F}},
    {"VGGFace2's", {131.0912F, 103.8827F, 91.4953F}, {1, 1, 1}},
    {"dlib's", {122.782F, 117.001F, 104.298F}, {256, 256, 256}},
});

struct Alignment {
  std::string_view name;
  float side;  // Of the square that the places are in.
  std::array<std::array<float, 2>, 5> places;
};

constexpr auto kAlignments = std::to_array<Alignment>({
    {"ArcFace's",
     112,
     {{{38.2946F, 51.6963F},
       {73.5318F, 51.5014F},
       {56.0252F, 71.7366F},
       {41.5493F, 92.3655F},
       {70.7299F, 92.2041F}}}},
    {"dlib's",
     150,
     {{{42.8F, 47.2F}, {104.4F, 47.7F}, {73, 78.6F}, {47.8F, 103.6F}, {100, 103.9F}}}},
});

struct Order {
  std::string_view name;
  Colour colour;
};

constexpr auto kOrders = std::to_array<Order>({{"rgb", Colour::kRgb}, {"bgr", Colour::kBgr}});

struct TrialFace {
  Image photo;
  Landmarks landmarks;
  int person = 0;
};

std::vector<TrialFace> demo_trial_faces(const Detector& detector) {
  std::vector<TrialFace> faces(Index{kTrialPeople} * kTrialPhotosEach);
  parallel_for(std::ssize(faces), [&](Index i) {
    const auto person = static_cast<int>(i / kTrialPhotosEach);
    const Image photo = read_image(demo_face(person + 1, 1 + 4 * (i % kTrialPhotosEach)));
    const std::vector<Face> found = detector.find_all(photo);
    if (!found.empty()) faces[i] = {photo, found[main_face(found, photo.size())].landmarks, person};
  });
  std::erase_if(faces, [](const TrialFace& face) { return face.photo.empty(); });
  return faces;
}

// The demo faces are grey, and so say nothing of the order of the colours. But a network has learnt
// to see through flaws only on faces like its own: with blue skin, a degraded copy strays further.
std::vector<TrialFace> colour_trial_faces() {
  const Image sheet = read_image(share_folder() / "cohort.jpg");
  const int across = sheet.cols / kCohortSide;
  const int count = across * (sheet.rows / kCohortSide);
  std::vector<TrialFace> faces;
  for (int person = 0; person < kTrialPortraits; ++person) {
    const int place = person * count / kTrialPortraits;
    const Image portrait = sheet({place % across * kCohortSide, place / across * kCohortSide,
                                  kCohortSide, kCohortSide})
                               .clone();
    Image degraded;
    cv::GaussianBlur(mirrored(portrait) * 0.7, degraded, {}, 2.2);
    for (const Image& copy : {portrait, degraded})
      faces.push_back({copy, cohort_face().landmarks, person});
  }
  return faces;
}

std::vector<ScoredPair> trial_pairs(const Network& network, const std::vector<TrialFace>& faces) {
  const InputFormat& format = network.manifest().input;
  std::vector<Vector> embeddings(faces.size());
  parallel_for(std::ssize(faces), [&](Index i) {
    embeddings[i] =
        network.run(aligned(faces[i].photo, faces[i].landmarks, format.landmarks, format.size))
            .normalized();
  });
  std::vector<ScoredPair> pairs;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const float angle = distance_at(embeddings[i].dot(embeddings[j]));
      pairs.push_back({std::isfinite(angle) ? -angle : 0, faces[i].person == faces[j].person});
    }
  }
  return pairs;
}

double d_prime(const std::vector<ScoredPair>& pairs) {
  std::array<std::vector<double>, 2> scores;
  for (const ScoredPair& pair : pairs) scores[pair.genuine ? 1 : 0].push_back(pair.score);
  const Estimate strangers = estimate(scores[0]);
  const Estimate same = estimate(scores[1]);
  const double spread = std::hypot(same.deviation, strangers.deviation) / std::numbers::sqrt2;
  return spread > 0 ? (same.mean - strangers.mean) / spread : 0;
}

// One of each of the ways to feed a network.
struct Feeding {
  Scaling scaling = kScalings.front();
  Alignment alignment = kAlignments.front();
  Order order;

  InputFormat format(cv::Size size) const {
    InputFormat input{size, order.colour, scaling.mean, scaling.divisor};
    if (order.colour == Colour::kBgr) {
      std::ranges::reverse(input.mean);
      std::ranges::reverse(input.divisor);
    }
    // A narrower input, such as SphereFace's 96 x 112, is the middle of the square.
    const float scale = size.height / alignment.side;
    for (const auto& [x, y] : alignment.places)
      input.landmarks.emplace_back(x * scale + (size.width - size.height) / 2.0F, y * scale);
    return input;
  }
};

// Varies one part of the feeding at a time, and keeps the best.
class FeedingSearch {
 public:
  FeedingSearch(const Network& network, Network::InputShape shape)
      : network_(network),
        size_(shape.size.empty() ? cv::Size(kUsualSide, kUsualSide) : shape.size),
        best_{.order = shape.planes == 1 ? Order{"gray", Colour::kMono} : kOrders.front()} {}

  // Returns the pairs of the best of `values`. Its trials replace any earlier ones of that part.
  template <class Values, class Value>
  std::vector<ScoredPair> vary(const std::string& part, Value Feeding::* field,
                               const Values& values, const std::vector<TrialFace>& faces) {
    std::erase_if(trials_, [&](const InputTrial& trial) { return trial.varied == part; });
    Progress progress("Trying each usual " + part, std::ssize(values));
    std::vector<ScoredPair> best_pairs;
    std::size_t winner = trials_.size();
    for (Feeding way = best_; const Value& value : values) {
      way.*field = value;
      std::vector<ScoredPair> pairs = trial_pairs(network_.with_input(way.format(size_)), faces);
      trials_.push_back({part, std::string(value.name), d_prime(pairs)});
      progress.advance();
      if (!best_pairs.empty() && trials_.back().separation <= trials_[winner].separation) continue;
      winner = trials_.size() - 1;
      best_ = way;
      best_pairs = std::move(pairs);
    }
    trials_[winner].chosen = true;
    return best_pairs;
  }

  const Feeding& best() const { return best_; }
  InputSearch result() const { return {best_.format(size_), trials_}; }

 private:
  const Network& network_;
  cv::Size size_;
  Feeding best_;
  std::vector<InputTrial> trials_;
};

}  // namespace

InputSearch search_input(const Network& network, const Detector& detector) {
  FeedingSearch search(network, network.input_shape());
  const std::vector<TrialFace> faces = demo_trial_faces(detector);
  search.vary("scaling", &Feeding::scaling, kScalings, faces);
  std::vector<ScoredPair> pairs = search.vary("alignment", &Feeding::alignment, kAlignments, faces);
  if (search.best().alignment.name != kAlignments.front().name)
    pairs = search.vary("scaling", &Feeding::scaling, kScalings, faces);

  if (const double accepted = Roc::of(pairs).value().true_accepts_at(0.01);
      accepted < kLeastAccepted) {
    throw InputError(
        "{} does not tell people apart with any of the usual inputs: at best it accepts {:.0f} % "
        "of the demo faces' true pairs, where a face encoder accepts nearly all. If it is one, "
        "write its manifest by hand",
        network.manifest().source, 100 * accepted);
  }
  if (search.best().order.colour != Colour::kMono)
    search.vary("colour order", &Feeding::order, kOrders, colour_trial_faces());
  return search.result();
}

}  // namespace facespan
