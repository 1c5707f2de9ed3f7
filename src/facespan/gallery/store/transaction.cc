#include "facespan/gallery/store/transaction.h"

#include <sqlite3.h>

#include <mutex>

#include "facespan/core/stop.h"
#include "facespan/gallery/store/database.h"

namespace facespan {

Snapshot::Snapshot(const Gallery& gallery) : connection_(connection_of(gallery)) {
  connection_.database->exec("SAVEPOINT snapshot");
}

Snapshot::~Snapshot() { connection_.database->tryExec("RELEASE snapshot"); }

void rewrite_file(Gallery& gallery) {
  if (gallery.is_in_memory()) return;
  // The copy would take as much memory as the gallery is large. So it goes into a file that has no
  // name, and beside the gallery, as the temporary folder may be less private or too small.
  static std::mutex mutex;  // That setting is the whole process's.
  const std::scoped_lock lock(mutex);
  SQLite::Database& database = *connection_of(gallery).database;
  const std::shared_ptr<void> restore(nullptr, [&](void*) {
    database.tryExec("PRAGMA temp_store_directory = ''; PRAGMA temp_store = MEMORY");
  });
  const Path folder = std::filesystem::canonical(gallery.path()).parent_path();
  const std::unique_ptr<char, decltype(&sqlite3_free)> commands(
      sqlite3_mprintf("PRAGMA temp_store = FILE; PRAGMA temp_store_directory = %Q; VACUUM",
                      folder.c_str()),
      sqlite3_free);
  database.exec(commands.get());
}

void transact(Gallery& gallery, const std::function<void()>& change) {
  SQLite::Database& database = *connection_of(gallery).database;
  if (sqlite3_get_autocommit(database.getHandle()) == 0) {
    change();  // As part of a larger one.
    return;
  }
  try {
    SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
    change();
    transaction.commit();
  } catch (const SQLite::Exception& error) {
    throw InputError("cannot write the gallery {}: {}", gallery.path(), error.what());
  }
}

void try_out(Gallery& gallery, const std::function<void()>& change) {
  SQLite::Database& database = *connection_of(gallery).database;
  transact(gallery, [&] {
    database.exec("SAVEPOINT trial");
    change();
    database.exec("ROLLBACK TO trial; RELEASE trial");
  });
}

void rehearse(Gallery& gallery, const std::function<void()>& change) try {
  const SQLite::Transaction never_committed(*connection_of(gallery).database,
                                            SQLite::TransactionBehavior::IMMEDIATE);
  change();
} catch (const SQLite::Exception& error) {
  throw InputError("cannot write the gallery {}: {}", gallery.path(), error.what());
}

void Batch::run(const std::function<void()>& work) {
  try {
    work();
  } catch (const Stopped&) {
    commit();
    throw;
  }
  commit();
}

void Batch::add(std::function<void()> change) {
  constexpr std::size_t kMostChanges = 512;  // So that other processes soon get their turn.
  changes_.push_back(std::move(change));
  if (changes_.size() >= kMostChanges ||
      std::chrono::steady_clock::now() - last_commit_ > std::chrono::seconds(1)) {
    commit();
  }
}

void Batch::commit() {
  if (changes_.empty()) return;
  const StopScope unstoppable({});
  const auto changes = std::exchange(changes_, {});
  transact(gallery_, [&] {
    for (const auto& change : changes) change();
  });
  last_commit_ = std::chrono::steady_clock::now();
}

}  // namespace facespan
