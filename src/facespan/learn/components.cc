#include "facespan/learn/components.h"

#include "facespan/core/error.h"
#include "facespan/core/text.h"

namespace facespan {

Index Components::among(Index available) const {
  if (count < 0) throw InputError("cannot keep {} components", count);
  if (available < 1) throw InputError("the training samples are all alike; add some that differ");
  if (count > available && !at_most) {
    throw InputError(
        "cannot keep {} components: the training samples give only {}; ask for fewer or add data",
        count, counted(available, "axis", "axes"));
  }
  return count == 0 ? available : std::min(count, available);
}

}  // namespace facespan
