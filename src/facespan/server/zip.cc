#include "facespan/server/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>

#include <clocale>
#include <set>

#include "facespan/core/error.h"
#include "facespan/core/text.h"

namespace facespan {
namespace {

using Write = std::function<bool(std::string_view)>;

la_ssize_t pass_on(archive* /*zip*/, void* write, const void* bytes, std::size_t size) {
  const bool is_taken = (*static_cast<Write*>(write))({static_cast<const char*>(bytes), size});
  return is_taken ? static_cast<la_ssize_t>(size) : -1;
}

bool add_to_zip(archive* zip, const Path& file, Location location, const std::string& name) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) throw InputError("cannot read {}", file);
  const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                            archive_entry_free);
  archive_entry_set_pathname_utf8(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | 0600 | (status.st_mode & 0044));
  archive_entry_set_size(entry.get(), status.st_size);
  archive_entry_set_mtime(entry.get(), status.st_mtime, 0);
  if (archive_write_header(zip, entry.get()) < ARCHIVE_WARN) return false;
  bool is_taken = true;
  read_to_share(file, location, [&](std::string_view piece) {
    return is_taken = archive_write_data(zip, piece.data(), piece.size()) >= 0;
  });
  return is_taken;
}

}  // namespace

void write_zip(std::span<const Path> files, Location location, const Write& write) {
  // libarchive marks names as UTF-8 only under a locale that is.
  const std::shared_ptr<void> restore(
      nullptr, [before = uselocale(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr))](void*) {
        if (const locale_t own = uselocale(before); own != before) freelocale(own);
      });
  Write sink = write;
  const std::unique_ptr<archive, decltype(&archive_write_free)> zip(archive_write_new(),
                                                                    archive_write_free);
  archive_write_set_format_zip(zip.get());
  archive_write_zip_set_compression_store(zip.get());  // Photos are compressed already.
  archive_write_set_bytes_in_last_block(zip.get(), 1);
  archive_write_open(zip.get(), &sink, nullptr, pass_on, nullptr);
  std::set<std::string> taken;
  for (const Path& file : files) {
    std::string name = printable(file.filename().native());
    for (int number = 2; !taken.insert(fold_case(name)).second; ++number)
      name = printable(numbered_name(file, number).native());
    if (!add_to_zip(zip.get(), file, location, name)) return;
  }
}

}  // namespace facespan
