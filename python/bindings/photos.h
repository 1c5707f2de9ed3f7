#pragma once

#include <span>

#include "bindings.h"
#include "facespan/core/files.h"
#include "facespan/face/follow.h"
#include "facespan/media/image.h"

namespace facespan::python {

// Rows, columns and one channel or three, as the package's as_photo() leaves an array.
using Pixels =
    nb::ndarray<nb::numpy, const std::uint8_t, nb::ndim<3>, nb::c_contig, nb::device::cpu>;
using Photo = std::variant<Pixels, Path>;

// Reads a file. An array's pixels are shared, so `photo` must outlive the image.
Image image_of(const Photo& photo);

// For messages: its path, or "image 3".
Path name_of(const Photo& photo, Index position);

// What `describe` gives for each photo, with folders replaced by the photos below them, made on all
// threads. As from --json, a photo that cannot be used gets an "error". Each also gets the position
// of its "input", and an array gets no "path". Videos are taken if `watch` is set.
using Describe = std::function<Json(const Path&, const Image&)>;
Json describe_photos(std::span<const Photo> inputs, const std::string& task,
                     const Describe& describe, const std::function<Json(const Path&)>& watch = {});

// A video's document, in which each appearance has the fields that `fields_of` gives it.
Json describe_video(const Path& path, const Detector& detector, const FollowOptions& options,
                    const std::function<Json(const Track&)>& fields_of);

}  // namespace facespan::python
