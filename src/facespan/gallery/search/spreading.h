#pragma once

// Lets one person's name spread along chains of similar faces. docs/strangers.md gives the
// reasoning.

#include <functional>
#include <span>
#include <vector>

namespace facespan {

// An unnamed face. A weight is that of a link to a person's named faces, and zero without one.
struct ChainFace {
  enum class Known { kNothing, kTheirs, kNotTheirs };

  float to_person = 0;
  float to_others = 0;
  bool passes = false;   // For the person, by itself.
  bool is_clear = true;  // Only such faces hand a name on.
  Known known = Known::kNothing;
};

struct ChainLink {
  int first = 0;
  int second = 0;
  float weight = 0;
};

struct Reach {
  bool has_name = false;  // It passes, or the name has come to it.
  bool is_near = false;   // Its further links may change that.
  float settles = 0;      // How many faces without the name a yes for it is expected to bring near.
};

// Of the faces that links lead to, says which fit the person, now that the `fresh` ones have got
// their name too. Among many faces, a stranger has two links by chance far more often than that.
using FitTest =
    std::function<std::vector<int>(std::span<const int> fresh, std::vector<int> reached)>;

// One for each face. Each link is listed once. With no test, all fit.
std::vector<Reach> spread_name(std::span<const ChainFace> faces, std::span<const ChainLink> links,
                               const FitTest& fitting = {});

}  // namespace facespan
