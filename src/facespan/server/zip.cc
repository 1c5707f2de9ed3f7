#include "facespan/server/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>

#include <clocale>
#include <fstream>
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

bool add_to_zip(archive* zip, const Path& file, const std::string& name) {
  std::ifstream input(file, std::ios::binary);
  struct stat status{};
  if (!input || stat(file.c_str(), &status) != 0) throw InputError("cannot read {}", file);
  const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                            archive_entry_free);
  archive_entry_set_pathname_utf8(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
  archive_entry_set_size(entry.get(), status.st_size);
  archive_entry_set_mtime(entry.get(), status.st_mtime, 0);
  if (archive_write_header(zip, entry.get()) < ARCHIVE_WARN) return false;
  for (std::string piece(1 << 16, '\0');
       input.read(piece.data(), std::ssize(piece)).gcount() > 0;) {
    if (archive_write_data(zip, piece.data(), input.gcount()) < 0) return false;
  }
  if (input.bad()) throw InputError("cannot read {}", file);
  return true;
}

}  // namespace

void write_zip(std::span<const Path> files, const Write& write) {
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
    if (!add_to_zip(zip.get(), file, name)) return;
  }
}

}  // namespace facespan
