#pragma once

// For this module's sources: a reader for each form that read_dataset() takes.

#include <optional>

#include "facespan/data/cells.h"
#include "facespan/data/labelled_photos.h"
#include "facespan/data/labelled_table.h"
#include "facespan/data/read_dataset.h"

namespace facespan {

Dataset read_photos(const LabelledPhotos& listing);
// These may also be videos and files of keypoints.
Dataset read_clips(const LabelledPhotos& listing);
Dataset read_clip_folder(const Path& folder, const PhotoListing& clips, const LabelSource& source);
Dataset read_keypoint_table(const Path& file, const DataOptions& options);

Dataset read_pixel_table(LabelledTable& table, const DataOptions& options);
Dataset read_number_table(LabelledTable& table, const DataOptions& options);
Dataset read_arrays(const Path& source, const DataOptions& options);

// FER2013, as read from its CSV, with the labels that FER+'s voters chose.
Dataset relabelled_by_votes(const Dataset& data, const Path& votes);

// The size of an image of `pixel_count` pixels: DataOptions::shape if that is given, else a square.
// Empty if they do not fill it.
std::optional<cv::Size> image_size_for(Index pixel_count, const DataOptions& options);

// Collects each sample with the names of its class and group, which get their numbers at the end.
class DatasetBuilder {
 public:
  void add(Sample sample, const std::string& label, std::string group = "",
           Part part = Part::kTraining) {
    sample.part = part;
    data_.samples.push_back(std::move(sample));
    labels_.push_back(spellings_.of(label));
    if (!group.empty()) groups_.push_back(std::move(group));
  }

  Dataset finish() {
    assign_classes(data_, labels_);
    assign_groups(data_, groups_);
    return std::move(data_);
  }

 private:
  Dataset data_;
  Spellings spellings_;
  std::vector<std::string> labels_;
  std::vector<std::string> groups_;
};

}  // namespace facespan
