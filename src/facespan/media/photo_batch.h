#pragma once

#include <span>
#include <variant>

#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/media/image_file.h"

namespace facespan {

// Runs `work(i)` for each i in [0, count) on all threads. Then, one at a time and in order, each
// result goes to `take(i, result)`, and the cause of each PhotoError to `skip(i, cause)`.
template <class Work, class Take, class Skip>
void for_each_readable(Index count, Progress& progress, Work work, Take take, Skip skip) {
  using Outcome = std::variant<std::invoke_result_t<Work, Index>, PhotoError>;
  parallel_stream(
      count,
      [&](Index i) -> Outcome {
        try {
          return work(i);
        } catch (const PhotoError& error) {
          return error;
        }
      },
      [&](Index i, Outcome outcome) {
        if (outcome.index() == 0) {
          take(i, std::get<0>(std::move(outcome)));
        } else {
          skip(i, std::get<1>(outcome).cause());
        }
        progress.advance();
      });
}

// The same for files, which it reads for `work(i, photo)`, with progress under the name `task`.
// Each that could not be used goes to `skip(skipped)`.
template <class Work, class Take, class Skip>
void for_each_photo(std::span<const Path> paths, const std::string& task, Work work, Take take,
                    Skip skip) {
  Progress progress(task, std::ssize(paths));
  for_each_readable(
      std::ssize(paths), progress, [&](Index i) { return work(i, read_tagged_image(paths[i])); },
      take, [&](Index i, const std::string& cause) { skip(Skipped{paths[i], cause}); });
}

}  // namespace facespan
