#include "facespan/tasks/face_results.h"

namespace facespan {

std::string Expression::text(Index which) const {
  return fmt::format("{} {:.0f} %", probabilities[which].first, 100 * probabilities[which].second);
}

std::string FaceResult::caption() const {
  if (identity) return identity->name.value_or("unknown");
  return expression ? expression->text(expression->best) : "";
}

}  // namespace facespan
