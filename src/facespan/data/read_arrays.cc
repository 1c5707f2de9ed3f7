// Makes a set of the arrays in a MATLAB or NumPy file, which says little about what they mean.

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "facespan/core/advice.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/data/array_file.h"
#include "facespan/data/readers.h"

namespace facespan {
namespace {

struct Axis {
  Index extent = 1;
  Index stride = 0;
};

// The axes that are longer than one, which leaves a MATLAB vector with a single one.
std::vector<Axis> axes_of(const Array& array) {
  std::vector<Axis> axes;
  Index before = 1;
  for (const Index extent : array.shape) {
    if (extent > 1)
      axes.push_back({extent, array.column_major ? before : array.size() / before / extent});
    before *= extent;
  }
  return axes;
}

std::string text_at(const Array& array, Index position) {
  return array.decoder ? fmt::format("{}", array.at(position)) : clean_name(array.texts[position]);
}

// What the values of an array look like, as pixels.
struct Levels {
  bool in_range = true;
  double scale = 1;        // 255 for values from 0 to 1.
  bool eight_bits = true;  // Scaled, they are whole numbers.
};

class ArrayReader {
 public:
  ArrayReader(const Path& path, const DataOptions& options)
      : path_(path),
        options_(options),
        is_matlab_(extension_of(path) == ".mat"),
        arrays_(is_matlab_ ? plugin<ArraysPlugin>().read_mat(path)
                           : plugin<ArraysPlugin>().read_npz(path)),
        samples_(largest_table()),
        axes_(axes_of(samples_)),
        labels_(options.per_class == 0 ? &label_array() : nullptr),
        sample_axis_(take_sample_axis()) {}

  Dataset read() {
    const Levels levels = measure_levels();
    if (axes_.size() == 1) unfold_rows(levels);
    const bool images = axes_.size() > 1;
    if (images) check_images(levels);
    note("Reading '{}' of {} as {} {}, labelled {}.", samples_.name, path_, sample_axis_.extent,
         images ? fmt::format("images of {} x {}", axes_[1].extent, axes_[0].extent)
                : fmt::format("rows of {} numbers", axes_[0].extent),
         labels_ ? fmt::format("by '{}'", labels_->name) : "in order");

    const Array* groups = options_.group.empty() ? nullptr : &vector_named(options_.group);
    std::vector<const Array*> categories;
    for (const std::string& name : listed_columns(options_.by))
      categories.push_back(&vector_named(name));
    DatasetBuilder builder;
    for (Index i = 0; i < sample_axis_.extent; ++i) {
      const std::string name = fmt::format("sample {}", i + 1);
      Sample sample = images ? image_sample(name, image_at(i, levels.scale)) : Sample{.name = name};
      std::vector<std::string> values(categories.size());
      std::ranges::transform(categories, values.begin(),
                             [&](const Array* array) { return name_at(*array, i); });
      sample.category = category_of(values);
      builder.add(std::move(sample),
                  labels_ ? name_at(*labels_, i) : std::to_string(i / options_.per_class + 1),
                  groups ? name_at(*groups, i) : "");
    }
    Dataset data = builder.finish();
    if (!images) assign_numbers(data, numbers());
    return data;
  }

 private:
  std::string contents() const {
    std::vector<std::string> items;
    items.reserve(arrays_.size());
    for (const Array& array : arrays_) {
      items.push_back(fmt::format("'{}' ({})", array.name, fmt::join(array.shape, " x ")));
    }
    return items.empty() ? "It holds no array."
                         : fmt::format("It holds {}.", fmt::join(items, ", "));
  }

  const Array& largest_table() const {
    const auto size_as_table = [](const Array& array) {
      return array.decoder && axes_of(array).size() > 1 ? array.size() : 0;
    };
    const auto largest = std::ranges::max_element(arrays_, {}, size_as_table);
    if (largest == arrays_.end() || size_as_table(*largest) == 0) {
      throw InputError("{} has no array of samples, which needs two or more dimensions\n{}", path_,
                       contents());
    }
    return *largest;
  }

  bool has_one_per_sample(const Array& array) const {
    return axes_of(array).size() == 1 &&
           (array.size() == axes_.front().extent || array.size() == axes_.back().extent);
  }

  const Array& array_named(const std::string& name) const {
    const auto found = std::ranges::find(arrays_, name, &Array::name);
    if (found == arrays_.end())
      throw InputError("{} has no array '{}'\n{}", path_, name, contents());
    return *found;
  }

  const Array& vector_named(const std::string& name) const {
    const Array& array = array_named(name);
    if (array.size() != sample_axis_.extent) {
      throw InputError("'{}' of {} does not have one value for each sample\n{}", name, path_,
                       contents());
    }
    return array;
  }

  const Array& label_array() const {
    std::vector<const Array*> candidates;
    for (const Array& array : arrays_) {
      if (!has_one_per_sample(array)) continue;
      if (array.name == options_.label) return array;
      candidates.push_back(&array);
    }
    if (!options_.label.empty()) {
      throw InputError("{} has no array '{}' with one label for each sample of '{}'\n{}", path_,
                       options_.label, samples_.name, contents());
    }
    for (const char* name : {"label", "labels", "gnd", "y", "target", "class", "person"}) {
      for (const Array* array : candidates) {
        if (fold_case(array->name) == name) return *array;
      }
    }
    std::erase_if(candidates, [&](const Array* array) {
      return array->name == options_.group ||
             std::ranges::count(listed_columns(options_.by), array->name) > 0;
    });
    if (candidates.size() == 1) return *candidates[0];
    throw InputError(
        "cannot tell which array of {} labels '{}'; name it with {}, or give {} if "
        "the samples come N to a class, in order\n{}",
        path_, samples_.name, option_text("label"), option_text("per_class", "N"), contents());
  }

  // Samples run along the first axis or the last.
  Axis take_sample_axis() {
    const auto fits = [&](const Axis& axis) {
      if (labels_) return axis.extent == labels_->size();
      const bool is_pixels = !options_.shape.empty() && image_size_for(axis.extent, options_);
      return options_.per_class > 0 && axis.extent % options_.per_class == 0 && !is_pixels;
    };
    if (!fits(axes_.front()) && !fits(axes_.back())) {
      throw InputError("the samples of {} do not divide into classes of {}; change {}\n{}", path_,
                       options_.per_class, option_text("per_class"), contents());
    }
    // With nothing else to go by, MATLAB stacks pictures along the last axis, and a picture there
    // has more pixels than the set has pictures.
    const bool prefers_last = is_matlab_ && (axes_.size() > 2 || axes_[0].extent > axes_[1].extent);
    const bool last = !fits(axes_.front()) || (fits(axes_.back()) && prefers_last);
    const auto position = last ? axes_.end() - 1 : axes_.begin();
    const Axis axis = *position;
    axes_.erase(position);
    return axis;
  }

  Levels measure_levels() const {
    double largest = 0;
    Levels levels;
    for (Index i = 0; i < samples_.size(); ++i) {
      const double value = samples_.at(i);
      if (!std::isfinite(static_cast<float>(value))) {
        throw InputError("sample {} of '{}' in {} holds {}; replace that or remove the sample",
                         i / sample_axis_.stride % sample_axis_.extent + 1, samples_.name, path_,
                         value);
      }
      levels.in_range = levels.in_range && value >= 0 && value <= 255;
      largest = std::max(largest, value);
    }
    if (largest <= 1) levels.scale = 255;
    for (Index i = 0; i < samples_.size() && levels.eight_bits; ++i) {
      const double level = samples_.at(i) * levels.scale;
      levels.eight_bits = std::abs(level - std::round(level)) < 1e-3;
    }
    return levels;
  }

  // A row is an image if the user says so, or if it is a square of 8-bit levels: a descriptor of
  // 256 or 1024 numbers is square too.
  void unfold_rows(const Levels& levels) {
    const Axis row = axes_[0];
    const std::optional<cv::Size> size = image_size_for(row.extent, options_);
    if (options_.shape.empty()) {
      if (!size || size->width < 8 || !levels.in_range || !levels.eight_bits) return;
    } else if (!size) {
      throw InputError("the {} values of each sample of {} do not fill a {} image; change {}",
                       row.extent, path_, options_.shape, option_text("shape"));
    }
    axes_ = {{size->height, row.stride * (is_matlab_ ? 1 : size->width)},
             {size->width, row.stride * (is_matlab_ ? size->height : 1)}};
  }

  void check_images(const Levels& levels) {
    if (axes_.size() == 3 && axes_[0].extent == 3 && axes_[2].extent != 3) {  // Colour comes first.
      std::ranges::rotate(axes_, axes_.begin() + 1);
    }
    if (axes_.size() > 3 || (axes_.size() == 3 && axes_[2].extent != 3)) {
      throw InputError("the samples of '{}' in {} are not rows, grey images or RGB images\n{}",
                       samples_.name, path_, contents());
    }
    if (!levels.in_range) {
      throw InputError("the pixels of '{}' in {} are not within 0 to 255 or 0 to 1; rescale them",
                       samples_.name, path_);
    }
  }

  Image image_at(Index sample, double scale) const {
    const Axis colour = axes_.size() == 3 ? axes_[2] : Axis();
    Image image(static_cast<int>(axes_[0].extent), static_cast<int>(axes_[1].extent),
                CV_8UC(static_cast<int>(colour.extent)));
    std::uint8_t* out = image.data;
    for (Index y = 0; y < image.rows; ++y) {
      for (Index x = 0; x < image.cols; ++x) {
        const Index pixel =
            sample * sample_axis_.stride + y * axes_[0].stride + x * axes_[1].stride;
        for (Index c = 0; c < colour.extent; ++c) {
          *out++ = cv::saturate_cast<std::uint8_t>(scale * samples_.at(pixel + c * colour.stride));
        }
      }
    }
    return image;
  }

  Matrix numbers() const {
    return Matrix::NullaryExpr(sample_axis_.extent, axes_[0].extent, [&](Index row, Index column) {
      return static_cast<float>(samples_.at(row * sample_axis_.stride + column * axes_[0].stride));
    });
  }

  std::string name_at(const Array& array, Index sample) const {
    std::string name = text_at(array, sample);
    if (name.empty() || (array.decoder && std::isnan(array.at(sample)))) {
      throw InputError("'{}' of {} has no value for sample {}; fill it in or remove the sample",
                       array.name, path_, sample + 1);
    }
    return name;
  }

  const Path& path_;
  const DataOptions& options_;
  bool is_matlab_;
  std::vector<Array> arrays_;
  const Array& samples_;
  std::vector<Axis>
      axes_;             // Once the samples' axis is taken out: row, or height, width and colour.
  const Array* labels_;  // Null when samples are labelled by their order.
  Axis sample_axis_;
};

}  // namespace

Index Array::size() const {
  return std::reduce(shape.begin(), shape.end(), Index{1}, std::multiplies());
}

Dataset read_arrays(const Path& source, const DataOptions& options) {
  return ArrayReader(source, options).read();
}

}  // namespace facespan
