#include "facespan/media/tiff.h"

#include <algorithm>
#include <array>
#include <set>

namespace facespan::tiff {
namespace {

struct Subfile {
  Place place;
  double pixels = 0;
  bool is_reduced = false;

  static Subfile of(const Directory& directory, int page, int subdirectory = -1) {
    return {{page, subdirectory, directory.start()},
            1.0 * directory.number(kWidth) * directory.number(kHeight),
            (directory.number(kSubfileType) & 1U) != 0};
  }
};

Subfile largest_of_page(const Directory& directory, int page) {
  Subfile largest = Subfile::of(directory, page);
  int index = 0;
  constexpr std::size_t kMostSubdirectories = 16;
  for (const std::size_t start : directory.numbers(kSubdirectories, kMostSubdirectories)) {
    const Subfile below = Subfile::of(directory.at(start), page, index++);
    if (below.pixels > largest.pixels) largest = below;
  }
  return largest;
}

}  // namespace

Directory Directory::first_in(std::string_view bytes) {
  const bool big_endian = bytes.starts_with("MM");
  const std::size_t version =
      big_endian || bytes.starts_with("II") ? Directory(bytes, 0, big_endian).read(2, 2) : 0;
  const std::size_t word = version == 43 ? 8 : 4;
  const Directory none(version == 42 || version == 43 ? bytes : "", 0, big_endian, word);
  return none.at(none.read(word, word));
}

Directory::Directory(std::string_view bytes, std::size_t start, bool big_endian, std::size_t word)
    : bytes_(bytes),
      start_(start),
      big_endian_(big_endian),
      word_(word),
      count_(start ? read(start, count_width()) : 0) {
  constexpr std::size_t kMostEntries = 4096;  // As in libtiff.
  if (count_ > kMostEntries || entry(count_) > bytes.size()) count_ = 0;
}

bool Directory::holds(std::size_t place, std::size_t size) const {
  return place <= bytes_.size() && size <= bytes_.size() - place;
}

std::size_t Directory::read(std::size_t place, std::size_t width) const {
  std::size_t number = 0;
  for (std::size_t i = 0; i < width && holds(place, width); ++i) {
    const char byte = bytes_[place + (big_endian_ ? i : width - 1 - i)];
    number = number << 8U | static_cast<std::uint8_t>(byte);
  }
  return number;
}

std::size_t Directory::next_start() const { return empty() ? 0 : read(entry(count_), word_); }

std::size_t Directory::find(Tag tag) const {
  for (std::size_t i = 0; i < count_; ++i) {
    if (read(entry(i), 2) == tag) return entry(i);
  }
  return bytes_.size();
}

std::size_t Directory::width_in(std::size_t entry) const {
  constexpr std::array<std::size_t, 19> kWidths{0, 1, 1, 2, 4, 8, 1, 1, 2, 4,
                                                8, 4, 8, 4, 0, 0, 8, 8, 8};
  const std::size_t type = read(entry + 2, 2);
  return type < kWidths.size() ? kWidths[type] : 0;
}

std::string_view Directory::value_in(std::size_t entry) const {
  const std::size_t size = width_in(entry) * std::min(read(entry + 4, word_), bytes_.size());
  const std::size_t field = entry + 4 + word_;
  const std::size_t place = size <= word_ ? field : read(field, word_);
  return holds(place, size) ? bytes_.substr(place, size) : "";
}

std::string_view Directory::value(Tag tag) const { return value_in(find(tag)); }

std::vector<std::size_t> Directory::numbers(Tag tag, std::size_t most) const {
  const std::string_view all = value(tag);
  const std::size_t width = width_in(find(tag));
  std::vector<std::size_t> numbers;
  for (std::size_t i = 0; i < all.size() && numbers.size() < most; i += width)
    numbers.push_back(read(all.data() - bytes_.data() + i, width));
  return numbers;
}

std::size_t Directory::number(Tag tag) const {
  const std::vector<std::size_t> all = numbers(tag, 1);
  return all.empty() ? 0 : all.front();
}

Texts Directory::texts() const {
  constexpr std::size_t kLongestText = 4096;
  Texts texts;
  for (std::size_t i = 0; i < count_; ++i) {
    if (read(entry(i) + 2, 2) == kTextType)
      texts.emplace(read(entry(i), 2), value_in(entry(i)).substr(0, kLongestText));
  }
  return texts;
}

std::vector<std::string_view> Directory::parts() const {
  if (empty()) return {};
  std::vector<std::string_view> parts{bytes_.substr(start_, entry(count_) - start_)};
  for (std::size_t i = 0; i < count_; ++i) parts.push_back(value_in(entry(i)));
  return parts;
}

bool Directory::lacks_pixels() const {
  const bool is_tiled = !value(kTileStarts).empty();
  const std::vector<std::size_t> starts = numbers(is_tiled ? kTileStarts : kStripStarts);
  std::vector<std::size_t> lengths = numbers(is_tiled ? kTileLengths : kStripLengths);
  // Some writers misstate the length of a sole plain strip, so libtiff too works that out.
  if (!is_tiled && starts.size() == 1 && number(kCompression) <= 1) {
    const std::size_t bits =
        std::max(number(kBitsPerSample), 1UL) * std::max(number(kSamplesPerPixel), 1UL);
    lengths = {(number(kWidth) * bits + 7) / 8 * number(kHeight)};
  }
  lengths.resize(starts.size());
  return starts.empty() ||
         !std::ranges::equal(starts, lengths, std::bind_front(&Directory::holds, this));
}

std::vector<Place> pictures_in(const Directory& first) {
  constexpr std::size_t kMostPages = 100'000;  // As in libvips.
  std::vector<Subfile> pages;
  std::set<std::size_t> seen;
  Directory page = first;
  for (; !page.empty() && pages.size() < kMostPages && seen.insert(page.start()).second;
       page = page.at(page.next_start())) {
    pages.push_back(largest_of_page(page, static_cast<int>(pages.size())));
  }
  if (pages.empty()) return {};

  // Not every writer marks its thumbnail, and some mark a picture that stands alone.
  const Subfile largest = std::ranges::max(pages, {}, &Subfile::pixels);
  std::vector<Place> places;
  for (const auto& [place, pixels, is_reduced] : pages) {
    const bool is_tiny = pixels <= 320 * 320 && 16 * pixels <= largest.pixels;
    if (!is_reduced && !is_tiny) places.push_back(place);
  }
  if (places.empty() && first.next_start() == 0 && first.value(kSubdirectories).empty())
    return {largest.place};
  return places;
}

std::string encode(const Texts& texts) {
  std::string entries("II*\0\x08\0\0\0", 8);
  const auto put = [&](std::size_t number, unsigned width) {
    for (unsigned i = 0; i < width; ++i) entries += static_cast<char>(number >> (8 * i));
  };
  put(texts.size(), 2);
  const std::size_t values_start = entries.size() + 12 * texts.size() + 4;
  std::string values;
  for (auto [tag, text] : texts) {
    put(tag, 2);
    put(kTextType, 2);
    put(text.size() + 1, 4);
    if (text.size() < 4) {
      entries += text.append(4 - text.size(), '\0');
    } else {
      put(values_start + values.size(), 4);
      values += text.append(2 - text.size() % 2, '\0');  // The next starts at an even place.
    }
  }
  put(0, 4);
  return entries + values;
}

}  // namespace facespan::tiff
