#include "facespan/gallery/gallery.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "facespan/core/testing.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {
namespace {

TEST(Gallery, OpeningItAgainKeepsTheLocksOfTheProcess) {
  const ScratchFolder scratch;
  const Path path = scratch / "a.db";
  Gallery gallery = Gallery::open_or_create(path);
  // A lock that belongs to an open file meets the process's own as another process's would.
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
  const auto is_write_locked = [&] {
    struct flock lock{.l_type = F_RDLCK, .l_whence = SEEK_SET};
    fcntl(file, F_OFD_GETLK, &lock);
    return lock.l_type != F_UNLCK;
  };
  EXPECT_FALSE(is_write_locked());
  transact(gallery, [&] {
    Gallery::open_or_create(path);
    EXPECT_TRUE(is_write_locked());
  });
  close(file);
}

}  // namespace
}  // namespace facespan
