#pragma once

namespace facespan {

// Shares a false match rate among the looks at one appearance. Each look gives a stranger another
// chance, so the shares add up to no more than 1, however many there are: alpha spending (Lan and
// DeMets, 1983). The looks get 1/6, 1/10, 1/15 and so on, and leave a third or more for the end.
class RateBudget {
 public:
  void spend_on_a_look() { ++looks_; }

  double last_share() const { return 2 / ((looks_ + 2) * (looks_ + 3)); }
  double left() const { return 1.0 / 3 + 2 / (looks_ + 3); }

 private:
  double looks_ = 0;
};

}  // namespace facespan
