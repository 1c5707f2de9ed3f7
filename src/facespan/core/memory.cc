#include "facespan/core/memory.h"

#include <sys/mman.h>

#include <memory>

namespace facespan {

void prefer_huge_pages(void* buffer, std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20U;
  if (std::align(kHugePage, kHugePage, buffer, bytes) != nullptr) {
    madvise(buffer, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
}

}  // namespace facespan
