"""Labels stay with their faces through changes of files, enrolments, rescans and undos."""

import shutil

import pytest
from pictures import copy_people, face_at, group_photo
from PIL import Image, ImageEnhance, ImageOps
from test_collections import cluster_of, short
from test_gallery import counts, query

ADA, BO = (56, 76), (216, 96)  # Where the two are in the pair.


@pytest.fixture
def pair(demo_faces, tmp_path):
    path = tmp_path / "photos/pair.jpg"
    faces = [(demo_faces / "s2/9.pgm", 10, 20, 1), (demo_faces / "s3/9.pgm", 170, 40, 1)]
    group_photo(path, (300, 180), faces)
    shutil.copyfile(demo_faces / "s6/1.pgm", path.with_name("other.pgm"))
    return path


def label(facespan, path, **boxes):
    rows = "".join(f"{path},{name},{','.join(map(str, box))}\n" for name, box in boxes.items())
    (facespan.folder / "labels.csv").write_text("path,name,x,y,width,height\n" + rows)
    facespan("people", "import", "labels.csv")


@pytest.fixture
def labelled(with_networks, pair):
    with_networks("scan", "photos")
    label(with_networks, pair, Ada=(15, 35, 80, 95), Bo=(175, 55, 80, 95))
    return with_networks


def faces_in(facespan, path):
    sql = f"SELECT x, y, width, height, name FROM faces NATURAL JOIN files WHERE path = '{path}'"
    return [{"box": row[:4], "name": row[4]} for row in query(facespan.folder / "facespan.db", sql)]


def tag_only(source, target):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.open(source).save(target, exif=exif, quality="keep")


def changed(change):
    return lambda source, target: change(Image.open(source)).save(target)


# Each with where it takes a point of the pair.
CHANGES = {
    "orientation tag": (tag_only, lambda x, y: (180 - y, x)),
    "turned": (changed(lambda photo: photo.rotate(180)), lambda x, y: (300 - x, 180 - y)),
    "mirrored": (changed(ImageOps.mirror), lambda x, y: (300 - x, y)),
    "cropped": (changed(lambda photo: photo.crop((4, 12, 275, 165))), lambda x, y: (x - 4, y - 12)),
    "enlarged": (changed(lambda photo: photo.resize((450, 270))), lambda x, y: (1.5 * x, 1.5 * y)),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("name", ["pair.jpg", "new name.jpg"])
def test_labels_follow_a_photo_that_is_changed(labelled, pair, change, name):
    make, place = CHANGES[change]
    make(pair, pair.with_name(name))
    if name != pair.name:
        pair.unlink()
    assert labelled.document("scan", "photos")["lost_labels"] == []
    faces = faces_in(labelled, pair.with_name(name))
    assert [face_at(faces, place(*point))["name"] for point in (ADA, BO)] == ["Ada", "Bo"]
    assert counts(labelled) == {"Ada": 1, "Bo": 1}


def test_labels_follow_a_photo_that_was_scanned_before_its_original_went(labelled, pair):
    Image.open(pair).resize((450, 270)).save(pair.with_name("large.jpg"))
    labelled("scan", "photos")
    pair.unlink()
    assert labelled.document("scan", "photos")["lost_labels"] == []
    assert {face["name"] for face in faces_in(labelled, pair.with_name("large.jpg"))} == {
        "Ada",
        "Bo",
    }
    assert counts(labelled) == {"Ada": 1, "Bo": 1}


def test_a_moved_root_is_pruned_and_its_changed_photos_keep_their_labels(labelled, pair, tmp_path):
    pair.parent.rename(tmp_path / "Pictures")
    Image.open(tmp_path / "Pictures/pair.jpg").save(tmp_path / "Pictures/pair.jpg", quality=60)
    (tmp_path / "Pictures/other.pgm").unlink()
    labelled("scan", "--prune", "Pictures")
    assert [short(line["path"]) for line in labelled.lines("find", "Ada")] == ["Pictures/pair.jpg"]
    assert len(query(tmp_path / "facespan.db", "SELECT * FROM files")) == 1
    assert counts(labelled) == {"Ada": 1, "Bo": 1}


def test_a_face_that_was_drawn_outlives_retouching(labelled, pair):
    label(labelled, pair, Cy=(115, 10, 40, 40))
    ImageEnhance.Brightness(Image.open(pair)).enhance(1.15).save(pair)
    labelled("scan", "photos")
    assert face_at(faces_in(labelled, pair), (135, 30))["name"] == "Cy"
    assert counts(labelled) == {"Ada": 1, "Bo": 1, "Cy": 1}


def test_a_label_that_loses_its_photo_is_named_and_attached_again(labelled, pair, demo_faces):
    original = Image.open(pair).copy()
    group_photo(pair, (300, 180), [(demo_faces / "s8/1.pgm", 10, 20, 1)])
    lost = labelled.document("scan", "photos")["lost_labels"]
    assert {(one["name"], one["path"]) for one in lost} == {("Ada", str(pair)), ("Bo", str(pair))}
    assert [face["name"] for face in faces_in(labelled, pair)] == [None]

    original.save(pair.with_name("found.png"))
    labelled("scan", "photos")
    assert face_at(faces_in(labelled, pair.with_name("found.png")), BO)["name"] == "Bo"
    assert counts(labelled) == {"Ada": 1, "Bo": 1}


def test_undoing_a_merge_reaches_a_face_that_was_carried_from_a_copy(labelled, pair):
    shutil.copyfile(pair, pair.with_name("copy.jpg"))
    labelled("scan", "photos")
    labelled("people", "merge", "Bo", "Ada")
    ImageOps.mirror(Image.open(pair)).save(pair)
    labelled("scan", "photos")
    labelled("people", "undo")
    assert counts(labelled) == {"Ada": 2, "Bo": 2}


def test_undoing_after_regrouping_leaves_one_group(with_networks, demo_faces, tmp_path):
    with_networks("scan", copy_people(demo_faces, tmp_path / "photos", {"a": 2}, [1, 2, 3]))
    with_networks("people", "name", cluster_of(with_networks, "a/1.pgm")["id"], "Ada")
    with_networks("scan", copy_people(demo_faces, tmp_path / "photos", {"a": 2}, [4, 5]))
    with_networks("cluster")
    with_networks("people", "undo")
    assert query(tmp_path / "facespan.db", "SELECT count(*) FROM faces GROUP BY cluster") == [(5,)]


def test_enrolling_again_keeps_renames_merges_and_corrections(with_networks, demo_faces, tmp_path):
    people = copy_people(demo_faces, tmp_path / "people", {"tony": 2, "gb": 3, "brown": 3}, [1])
    shutil.copyfile(demo_faces / "s3/2.pgm", people / "brown/1.pgm")
    shutil.copyfile(demo_faces / "s6/1.pgm", people / "tony/misfiled.pgm")
    with_networks("enroll", "people")
    with_networks("people", "merge", "gb", "brown")
    (tmp_path / "fix.csv").write_text("path,name\npeople/tony/misfiled.pgm,Cy\n")
    with_networks("people", "import", "fix.csv", "--overwrite")
    with_networks("people", "rename", "tony", "Tony Blair")

    copy_people(demo_faces, people, {"tony": 2}, [2])
    Image.open(people / "tony/misfiled.pgm").resize((138, 168)).save(people / "tony/misfiled.pgm")
    report = with_networks.document("enroll", "people")
    assert (report["added"], report["already_enrolled"]) == (2, 3)
    assert counts(with_networks) == {"Tony Blair": 2, "brown": 2, "Cy": 1}

    with_networks("people", "undo")
    assert counts(with_networks) == {"tony": 2, "brown": 2, "Cy": 1}


def test_a_folder_is_searched_again_under_new_options_and_remembers_them(
    with_networks, demo_faces, tmp_path
):
    def photo(name, first):
        faces = [
            (demo_faces / f"s{first + i}/1.pgm", 20 + 130 * i, 20, scale)
            for i, scale in enumerate((1, 0.5, 0.5))
        ]
        group_photo(tmp_path / "photos" / name, (400, 160), faces)

    def stored():
        return query(tmp_path / "facespan.db", "SELECT count(*) FROM faces")[0][0]

    photo("a.png", 1)
    with_networks("scan", "photos")
    label(with_networks, "photos/a.png", Small=(150, 25, 45, 50))
    assert stored() == 3
    assert with_networks.document("scan", "photos", "--min-size", 80)["read"] == 1
    assert (stored(), counts(with_networks)) == (2, {"Small": 1})

    photo("b.png", 11)
    report = with_networks.document("scan", "photos")
    assert (report["unchanged"], report["faces"]) == (1, 1)
    assert with_networks.document("scan", "photos", "--min-size", 0)["faces"] == 3
    assert with_networks.document("scan", "photos", "--detector", "haar")["read"] == 2
    assert with_networks.document("scan", "photos")["unchanged"] == 2
    assert counts(with_networks) == {"Small": 1}


def test_a_gallery_in_memory_is_refused_where_it_would_be_lost(facespan, demo_faces, tmp_path):
    for command in (["enroll", demo_faces], ["scan", demo_faces], ["serve"]):
        assert "in memory" in facespan.error(*command, "--builtin", "--gallery", ":memory:")
    assert list(tmp_path.iterdir()) == []


def test_enrolling_a_face_leaves_the_name_of_another_in_its_photo(labelled, pair):
    labelled("scan", "photos", "--count", 1)
    label(labelled, "photos/other.pgm", Dee=(0, 0, 14, 14))
    labelled("enroll", "--name", "Cy", "photos/other.pgm")
    assert counts(labelled) == {"Ada": 1, "Bo": 1, "Cy": 1, "Dee": 1}


@pytest.mark.parametrize("name", ["pair.jpg", "again.jpg"])
def test_enrolling_a_photo_that_was_saved_again_keeps_its_corrections(
    with_networks, pair, tmp_path, name
):
    filed = tmp_path / "people/Eve/pair.jpg"
    filed.parent.mkdir(parents=True)
    pair.rename(filed)
    with_networks("enroll", "people")
    with_networks("scan", "people")
    rows = f"{filed},Ada,15,35,80,95\n{filed},Bo,175,55,80,95\n"
    (tmp_path / "fix.csv").write_text("path,name,x,y,width,height\n" + rows)
    with_networks("people", "import", "fix.csv", "--overwrite")

    photo = Image.open(filed).copy()
    filed.unlink()
    photo.save(filed.with_name(name), quality=60)
    for command in ("enroll", "scan"):
        with_networks(command, "people")
        assert counts(with_networks) == {"Ada": 1, "Bo": 1}
        assert len(faces_in(with_networks, filed.with_name(name))) == 2


def test_a_name_that_was_given_up_can_be_someone_new(with_networks, demo_faces, tmp_path):
    with_networks("enroll", copy_people(demo_faces, tmp_path / "people", {"tony": 2}, [1]))
    with_networks("people", "rename", "tony", "Tony Blair")
    with_networks("enroll", "--name", "tony", demo_faces / "s3/1.pgm")
    with_networks("enroll", "--name", "tony", demo_faces / "s3/1.pgm", demo_faces / "s3/2.pgm")
    assert counts(with_networks) == {"Tony Blair": 1, "tony": 2}


def test_a_straightened_photo_leaves_no_second_face_behind(labelled, pair):
    Image.open(pair).rotate(8, Image.BICUBIC, fillcolor=(60, 60, 60)).save(pair, quality=95)
    assert labelled.document("scan", "photos")["lost_labels"] == []
    assert counts(labelled) == {"Ada": 1, "Bo": 1}


def test_a_limited_search_hides_no_face_from_a_copy_or_from_enrolling(
    with_networks, demo_faces, tmp_path
):
    copy_people(demo_faces, tmp_path, {"a": 2, "b": 2, "c": 3}, [1])
    with_networks("scan", "a")
    with_networks("scan", "b", "c", "--min-size", 200)
    assert len(faces_in(with_networks, tmp_path / "a/1.pgm")) == 1
    assert with_networks.document("enroll", "--name", "Cy", "c")["added"] == 1


def test_a_folder_that_is_moved_keeps_its_options(with_networks, pair, tmp_path):
    with_networks("scan", "photos", "--count", 1)
    pair.parent.rename(tmp_path / "Pictures")
    report = with_networks.document("scan", "--prune", "Pictures")
    assert (report["moved"], report["faces"]) == (2, 0)
    assert query(tmp_path / "facespan.db", "SELECT path FROM folders") == [
        (str(tmp_path / "Pictures"),)
    ]
