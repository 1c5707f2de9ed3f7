#include "facespan/gallery/search/spreading.h"

#include <algorithm>

namespace facespan {
namespace {

// A walk along the links gives up at each step with about this chance. So it gets lost among the
// many photos of a stranger before it finds their one weak link to the person.
constexpr float kGivingUp = 0.1F;
constexpr int kSweeps = 50;  // Nearly all walks have ended by then.

constexpr float kLeastShare = 0.3F;  // Of the walks from a face that must reach the person.

// So that neither one wrong link nor one wrong face carries a name.
constexpr int kLeastLinks = 2;

using Neighbours = std::vector<std::vector<std::pair<int, float>>>;

// Of the walks from a face.
struct Shares {
  float person = 0;
  float others = 0;
};

// The harmonic solution (Zhu, Ghahramani and Lafferty, 2003), by Gauss and Seidel's method.
std::vector<Shares> walk(std::span<const ChainFace> faces, const Neighbours& neighbours) {
  using enum ChainFace::Known;
  std::vector<Shares> shares(faces.size());
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (std::size_t i = 0; i < faces.size(); ++i) {
      const ChainFace& face = faces[i];
      if (face.known != kNothing) {
        shares[i] = face.known == kTheirs ? Shares{1, 0} : Shares{0, 1};
        continue;
      }
      Shares sum{face.to_person, face.to_others};
      float total = face.to_person + face.to_others + kGivingUp;
      for (const auto& [other, weight] : neighbours[i]) {
        sum.person += weight * shares[other].person;
        sum.others += weight * shares[other].others;
        total += (1 + kGivingUp) * weight;
      }
      shares[i] = {sum.person / total, sum.others / total};
    }
  }
  return shares;
}

// Round by round, from the faces that pass.
std::vector<Reach> hand_on(std::span<const ChainFace> faces, const Neighbours& neighbours,
                           std::span<const Shares> shares, const FitTest& fitting) {
  std::vector<Reach> reach(faces.size());
  std::vector<int> support(faces.size());
  std::vector<int> fresh;
  for (int i = 0; i < std::ssize(faces); ++i) {
    support[i] = faces[i].to_person > 0 ? 1 : 0;
    if (faces[i].passes) fresh.push_back(i);
  }
  while (!fresh.empty()) {
    for (const int face : fresh) reach[face].has_name = true;
    std::erase_if(fresh, [&](int face) { return !faces[face].is_clear; });
    for (const int face : fresh) {
      for (const auto& [other, weight] : neighbours[face]) ++support[other];
    }
    std::vector<int> reached;
    for (int i = 0; i < std::ssize(faces); ++i) {
      if (!reach[i].has_name && support[i] >= kLeastLinks &&
          shares[i].person > std::max(kLeastShare, shares[i].others))
        reached.push_back(i);
    }
    fresh = fitting && !reached.empty() ? fitting(fresh, std::move(reached)) : std::move(reached);
  }
  return reach;
}

}  // namespace

std::vector<Reach> spread_name(std::span<const ChainFace> faces, std::span<const ChainLink> links,
                               const FitTest& fitting) {
  Neighbours neighbours(faces.size());
  for (const auto& [first, second, weight] : links) {
    neighbours[first].emplace_back(second, weight);
    neighbours[second].emplace_back(first, weight);
  }
  const std::vector<Shares> shares = walk(faces, neighbours);
  std::vector<Reach> reach = hand_on(faces, neighbours, shares, fitting);
  for (std::size_t i = 0; i < faces.size(); ++i) {
    reach[i].is_near = reach[i].has_name || shares[i].person > kLeastShare / 2;
    for (const auto& [other, weight] : neighbours[i]) {
      if (!reach[other].has_name && faces[other].known == ChainFace::Known::kNothing)
        reach[i].settles += shares[i].person;
    }
  }
  return reach;
}

}  // namespace facespan
