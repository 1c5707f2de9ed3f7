#include "facespan/gallery/misfiled.h"

#include "facespan/face/matcher.h"

namespace facespan {
namespace {

// Low, so that a large gallery does not bury the real mistakes under look-alikes.
constexpr double kFalseAlarmRate = 0.001;

// A face's similarity to the other faces of its person, of whom `mean` covers `count` with it.
float similarity_to_rest(VectorView face, VectorView mean, Index count, const Stretch& stretch) {
  const Vector rest = (mean * static_cast<float>(count) - face) / static_cast<float>(count - 1);
  return stretch.apply(face.dot(rest), rest.squaredNorm());
}

}  // namespace

std::vector<Misfit> find_misfits(const LabelledEmbeddings& known, std::span<const Index> faces,
                                 const Calibration& calibration) {
  if (faces.empty()) return {};
  const Matcher matcher(known, calibration, kFalseAlarmRate);
  const std::vector<std::vector<Index>> rows = known.rows_by_person();

  const float stranger_level = calibration.pair_threshold(0.1);
  std::vector<float> own(known.people.size(), calibration.stretch.centre);
  std::vector<bool> coherent(rows.size());  // Whether most of a person's photos agree.
  for (Index person = 0; person < std::ssize(rows); ++person) {
    const Index count = std::ssize(rows[person]);
    if (count == 1) continue;
    std::vector<float> similarities;
    for (const Index row : rows[person]) {
      own[row] =
          similarity_to_rest(known.embeddings.row(row), matcher.portraits().means().row(person),
                             count, calibration.stretch);
      similarities.push_back(own[row]);
    }
    coherent[person] = quantile(similarities, 0.5) >= stranger_level;
  }

  std::vector<Ranking> rankings =
      matcher.portraits().nearest(known.embeddings(faces, Eigen::placeholders::all), kCrowd + 1);
  std::vector<Misfit> misfits;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const Index face = faces[i];
    const int person = known.people[face];
    Ranking& ranking = rankings[i];  // Its person's portrait must not hold the face itself.
    std::erase_if(ranking, [&](const Resemblance& one) { return one.person == person; });
    ranking.push_back({person, own[face]});
    std::ranges::stable_sort(ranking, std::greater(), &Resemblance::similarity);

    const Match match = matcher.judge(ranking);
    if (match.named && match.nearest.front().person != person) {
      misfits.push_back({face, match.nearest.front().person});
    } else if (coherent[person] && own[face] < stranger_level) {
      misfits.push_back({face, std::nullopt});
    }
  }
  return misfits;
}

}  // namespace facespan
