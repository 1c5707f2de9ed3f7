#include <libheif/heif.h>
#include <libheif/heif_properties.h>

#include <algorithm>
#include <array>
#include <memory>

#include "facespan/core/error.h"
#include "facespan/media/metadata/containers.h"

namespace facespan::metadata {

int orientation_of_heif(std::string_view file) {
  const std::unique_ptr<heif_context, void (*)(heif_context*)> context(heif_context_alloc(),
                                                                       heif_context_free);
  heif_item_id picture = 0;
  if (heif_context_read_from_memory_without_copy(context.get(), file.data(), file.size(), nullptr)
              .code != heif_error_Ok ||
      heif_context_get_primary_image_ID(context.get(), &picture).code != heif_error_Ok) {
    throw InputError("its header is damaged");
  }
  std::array<heif_property_id, 8> steps{};
  const int count =
      heif_item_get_transformation_properties(context.get(), picture, steps.data(), steps.size());

  // All steps come to some quarter turns clockwise, and then perhaps a swap of left and right.
  int turns = 0;
  bool mirror = false;
  for (int i = 0; i < count; ++i) {
    const auto type = heif_item_get_property_type(context.get(), picture, steps.at(i));
    if (type == heif_item_property_type_transform_rotation) {
      const int back =
          heif_item_get_property_transform_rotation_ccw(context.get(), picture, steps.at(i)) / 90;
      turns += mirror ? back : 4 - back;
    } else if (type == heif_item_property_type_transform_mirror) {
      mirror = !mirror;
      const auto way = heif_item_get_property_transform_mirror(context.get(), picture, steps.at(i));
      if (way == heif_transform_mirror_direction_vertical) turns += 2;
    }
  }
  return (mirror ? std::array{2, 5, 4, 7} : std::array{1, 6, 3, 8}).at(turns % 4);
}

}  // namespace facespan::metadata
