#pragma once

#include <cstddef>

namespace facespan {

// Asks for a large buffer, before it is first written, to be laid on pages of 2 MB. Faulting it in
// 4 KB at a time can cost more than filling it. Smaller buffers are left as they are.
void prefer_huge_pages(void* buffer, std::size_t bytes);

}  // namespace facespan
