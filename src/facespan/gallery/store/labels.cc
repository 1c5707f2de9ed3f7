#include "facespan/gallery/store/labels.h"

#include "facespan/core/json.h"
#include "facespan/core/text.h"
#include "facespan/gallery/store/database.h"

namespace facespan {
namespace {

const std::string kEdits =
    "SELECT id, kind, name, former_name, (SELECT count(*) FROM former_labels WHERE edit = id) FROM "
    "edits WHERE ";
const std::string kFormerLabels = "SELECT edit, face, " + kLabelColumns + " FROM former_labels";

std::optional<std::string> refusals_text(const Label& label) {
  return label.refused.empty() ? std::nullopt : std::optional(Json(label.refused).dump());
}

StoredEdit edit_in(const Sql& row) {
  return {row.integer(0), row.text(1), row.optional_text(2), row.optional_text(3), row.integer(4)};
}

FormerLabel former_label_in(const Sql& row) {
  return {row.integer(0), row.integer(1), label_in(row, 2)};
}

}  // namespace

Label label_in(const Sql& row, int first_column) {
  Label label{.name = row.optional_text(first_column),
              .state = static_cast<FaceState>(row.integer(first_column + 2)),
              .cluster = row.integer(first_column + 3),
              .pinned = row.integer(first_column + 4) != 0,
              .confirmed = row.integer(first_column + 5) != 0};
  if (!row.is_null(first_column + 1)) Json::parse(row.text(first_column + 1)).get_to(label.refused);
  return label;
}

Label label_of(const Gallery& gallery, FaceId face) {
  Sql query(gallery, "SELECT " + kLabelColumns + " FROM faces WHERE id = ?", face);
  if (!query.step()) throw InputError("the gallery has no face {}", face);
  return label_in(query, 0);
}

void write_label(Gallery& gallery, FaceId face, const Label& label) {
  std::optional<std::string> key;
  std::optional<std::string> name;
  if (label.name) {
    key = name_key(*label.name);
    name = gallery.spelling_of(*label.name).value_or(clean_name(*label.name));
  }
  Sql(gallery,
      "UPDATE faces SET (name_key, " + kLabelColumns + ") = (?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
      key, name, refusals_text(label), label.state,
      name ? ClusterId{0} : std::max<ClusterId>(label.cluster, 0), label.pinned && !name,
      label.confirmed && name, face)
      .run();
}

void copy_label(Gallery& gallery, const StoredFace& from, FaceId to) {
  write_label(gallery, to, from.label);
  Sql(gallery,
      "UPDATE faces SET (filed_as, filed_at) = (SELECT filed_as, filed_at FROM faces WHERE id = ?) "
      "WHERE id = ? AND filed_as IS NULL",
      from.id, to)
      .run();
  Sql(gallery,
      "INSERT OR IGNORE INTO former_labels SELECT edit, ?, " + kLabelColumns +
          " FROM former_labels WHERE face = ?",
      to, from.id)
      .run();
}

void respell(Gallery& gallery, const std::string& name) {
  Sql(gallery, "UPDATE faces SET name = ?1 WHERE name_key = ?2 AND name != ?1", clean_name(name),
      name_key(name))
      .run();
}

std::vector<FaceId> faces_refusing(const Gallery& gallery, const std::string& name) {
  return Sql(gallery,
             "SELECT faces.id FROM faces, json_each(refused) WHERE refused IS NOT NULL AND value = "
             "?",
             name_key(name))
      .all();
}

std::vector<FaceId> faces_with_refusals(const Gallery& gallery) {
  return Sql(gallery, "SELECT id FROM faces WHERE refused IS NOT NULL").all();
}

std::set<std::string> refused_people(const Gallery& gallery) {
  const std::vector<std::string> keys =
      Sql(gallery, "SELECT value FROM faces, json_each(refused) WHERE refused IS NOT NULL")
          .rows([](const Sql& row) { return row.text(0); });
  return {keys.begin(), keys.end()};
}

std::set<std::pair<std::string, std::string>> people_told_apart(const Gallery& gallery) {
  const auto refusals =
      Sql(gallery,
          "SELECT DISTINCT name_key, value FROM faces INDEXED BY faces_with_refusals, "
          "json_each(refused) WHERE refused IS NOT NULL AND name_key IS NOT NULL")
          .rows([](const Sql& row) { return std::pair(row.text(0), row.text(1)); });
  const std::set one_way(refusals.begin(), refusals.end());
  std::set<std::pair<std::string, std::string>> mutual;
  for (const auto& [own, other] : one_way) {
    if (one_way.contains({other, own})) mutual.emplace(own, other);
  }
  return mutual;
}

EditId add_edit(Gallery& gallery, const std::string& kind, const std::optional<std::string>& name) {
  return *Sql(gallery, "INSERT INTO edits (kind, name) VALUES (?, ?) RETURNING id", kind, name)
              .first();
}

void record_former_name(Gallery& gallery, const std::string& name) {
  Sql(gallery, "UPDATE edits SET former_name = ? WHERE id = ?", name, newest_edit(gallery)).run();
}

void drop_edit(Gallery& gallery, EditId edit) {
  Sql(gallery, "DELETE FROM edits WHERE id = ?", edit).run();
}

void drop_empty_edits(Gallery& gallery) {
  Sql(gallery, "DELETE FROM edits WHERE NOT EXISTS (SELECT 1 FROM former_labels WHERE edit = id)")
      .run();
}

void drop_edits_from(Gallery& gallery, EditId first) {
  Sql(gallery, "DELETE FROM edits WHERE id >= ?", first).run();
}

EditId newest_edit(const Gallery& gallery) {
  return Sql(gallery, "SELECT max(id) FROM edits").first().value_or(0);
}

bool has_edit(const Gallery& gallery, EditId edit) {
  return Sql(gallery, "SELECT 1 FROM edits WHERE id = ?", edit).step();
}

std::optional<StoredEdit> edit_to_undo(const Gallery& gallery) {
  Sql query(gallery, kEdits + "id = (SELECT max(edit) FROM former_labels)");
  return query.step() ? std::optional(edit_in(query)) : std::nullopt;
}

std::vector<StoredEdit> edits_with_names(const Gallery& gallery) {
  return Sql(gallery, kEdits + "name IS NOT NULL").rows(edit_in);
}

std::vector<StoredEdit> renames_after(const Gallery& gallery, EditId edit) {
  return Sql(gallery, kEdits + "id > ? AND former_name IS NOT NULL ORDER BY id", edit)
      .rows(edit_in);
}

void write_former_label(Gallery& gallery, const FormerLabel& former) {
  const auto& [edit, face, label] = former;
  Sql(gallery, "INSERT OR REPLACE INTO former_labels VALUES (?, ?, ?, ?, ?, ?, ?, ?)", edit, face,
      label.name, refusals_text(label), label.state, label.cluster, label.pinned, label.confirmed)
      .run();
}

void drop_former_labels(Gallery& gallery, FaceId face) {
  Sql(gallery, "DELETE FROM former_labels WHERE face = ?", face).run();
}

std::vector<FormerLabel> former_labels(const Gallery& gallery) {
  return Sql(gallery, kFormerLabels).rows(former_label_in);
}

std::vector<FormerLabel> labels_before(const Gallery& gallery, EditId edit) {
  return Sql(gallery, kFormerLabels + " WHERE edit = ?", edit).rows(former_label_in);
}

std::vector<FormerLabel> former_labels_of(const Gallery& gallery, FaceId face) {
  return Sql(gallery, kFormerLabels + " WHERE face = ?", face).rows(former_label_in);
}

std::vector<std::pair<std::string, std::string>> former_names(const Gallery& gallery) {
  return Sql(gallery,
             "SELECT former_labels.name, name_key FROM faces JOIN former_labels ON face = id "
             "WHERE name_key IS NOT NULL AND former_labels.name IS NOT NULL UNION "
             "SELECT filed_as, name_key FROM faces WHERE name_key IS NOT NULL AND filed_as IS NOT "
             "NULL")
      .rows([](const Sql& row) { return std::pair(row.text(0), row.text(1)); });
}

}  // namespace facespan
