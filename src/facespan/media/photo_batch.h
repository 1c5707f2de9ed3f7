#pragma once

#include <span>
#include <variant>

#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/media/image_file.h"

namespace facespan {

// Reads the photos and runs `work(i, photo)` on all threads, with progress under the name `task`.
// Then, one at a time and in order, each result goes to `take(i, result)`, and each photo that
// could not be used to `skip(skipped)`.
template <class Work, class Take, class Skip>
void for_each_photo(std::span<const Path> paths, const std::string& task, Work work, Take take,
                    Skip skip) {
  using Outcome = std::variant<std::invoke_result_t<Work, Index, const TaggedImage&>, Skipped>;
  Progress progress(task, std::ssize(paths));
  parallel_stream(
      std::ssize(paths),
      [&](Index i) -> Outcome {
        try {
          return work(i, read_tagged_image(paths[i]));
        } catch (const PhotoError& error) {
          return Skipped{paths[i], error.cause()};
        }
      },
      [&](Index i, Outcome outcome) {
        if (outcome.index() == 0) {
          take(i, std::get<0>(std::move(outcome)));
        } else {
          skip(std::get<1>(outcome));
        }
        progress.advance();
      });
}

}  // namespace facespan
