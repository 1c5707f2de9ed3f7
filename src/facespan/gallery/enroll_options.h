#pragma once

namespace facespan {

struct EnrollOptions {
  enum class Gate {
    kLenient,  // Holds back only the faces that are too poor to match anybody.
    kStrict,   // Also those that have a flaw, or look like someone else's.
  };

  static EnrollOptions of(bool strict, bool dry_run) {
    return {strict ? Gate::kStrict : Gate::kLenient, dry_run};
  }

  Gate gate = Gate::kLenient;
  bool dry_run = false;  // Reports the same, and changes nothing.
};

}  // namespace facespan
