"""Which folders a gallery's library holds, as they nest, move and are left out."""

import shutil
from pathlib import Path

import pytest
from pictures import copy_people
from test_gallery import query


@pytest.fixture
def pictures(demo_faces, tmp_path):
    """Two photos in each of three subfolders."""
    people = {"family": 1, "private": 2, "work": 3}
    return copy_people(demo_faces, tmp_path / "Pictures", people, [1, 2])


def scan(facespan, *arguments):
    return facespan.document("scan", "--builtin", *arguments)


def listed(facespan, *options):
    folders = facespan.document("folders", *options)["folders"]
    return {Path(one["path"]).name: one["files"] for one in folders}


def held(facespan):
    """The names of the folders in which the gallery has files."""
    rows = query(facespan.folder / "facespan.db", "SELECT path FROM files")
    return {Path(path).parent.name for (path,) in rows}


def test_removing_a_folder_leaves_one_within_it_that_was_scanned_first(facespan, pictures):
    scan(facespan, "Pictures/family", "--min-size", 30)
    scan(facespan, "Pictures")
    assert listed(facespan) == {"Pictures": 6, "family": 2}
    (pictures / "family/notes.txt").touch()
    report = scan(facespan)
    assert (report["unchanged"], report["passed_over"]["extensions"]) == (6, {".txt": 1})

    assert listed(facespan, "--remove", "Pictures") == {"family": 2}
    assert held(facespan) == {"family"}
    assert scan(facespan)["unchanged"] == 2  # So it is still searched in its own way.


def test_a_subfolder_with_a_nomedia_file_is_left_out(facespan, pictures):
    (pictures / "private/.nomedia").touch()
    assert scan(facespan, "Pictures")["passed_over"]["folders"] == 1
    assert held(facespan) == {"family", "work"}
    assert len(facespan.lines("detect", "--builtin", "Pictures")) == 4

    (pictures / "work/.nomedia").touch()
    assert scan(facespan)["removed"] == 2
    assert held(facespan) == {"family"}


def test_a_nomedia_file_yields_to_what_the_user_names(facespan, pictures, demo_faces):
    for name in ("private", "work"):
        (pictures / name / ".nomedia").touch()
    scan(facespan, "Pictures")
    scan(facespan, "Pictures/private")
    facespan("enroll", "--name", "Ada", "Pictures/work")
    shutil.copy(demo_faces / "s2/3.pgm", pictures / "private")
    report = scan(facespan)
    assert (report["read"], report["removed"]) == (1, 0)
    assert held(facespan) == {"family", "private", "work"}


@pytest.mark.parametrize("photos", [[1, 2], [1, 2, 3, 4]])
def test_a_copied_photo_does_not_prune_its_unplugged_disk(facespan, pictures, demo_faces, photos):
    disk = copy_people(demo_faces, facespan.folder / "disk", {"trip": 4}, photos)
    scan(facespan, "disk", "Pictures")
    for copy in "abc":
        shutil.copy2(disk / "trip/1.pgm", pictures / f"{copy}.pgm")
    shutil.rmtree(disk)
    report = scan(facespan, "--prune", "Pictures")
    assert (report["moved"], report["removed"]) == (3, 0)
    assert listed(facespan) == {"Pictures": 9, "disk": len(photos)}


def test_a_moved_disk_does_not_prune_the_one_beside_it(facespan, pictures, demo_faces):
    scan(facespan, "Pictures/family", "Pictures/work")
    shutil.copy(demo_faces / "s1/3.pgm", pictures / "family")
    scan(facespan)
    (pictures / "family").rename(facespan.folder / "moved")
    shutil.rmtree(pictures)
    scan(facespan, "--prune", "moved")
    assert listed(facespan) == {"moved": 3, "work": 2}


def test_a_copied_photo_does_not_bring_the_options_of_its_disk(facespan, pictures, demo_faces):
    disk = copy_people(demo_faces, facespan.folder / "disk", {"trip": 4}, [1, 2])
    scan(facespan, "disk", "--min-size", 200)
    shutil.copy2(disk / "trip/1.pgm", pictures)
    shutil.rmtree(disk)
    assert scan(facespan, "Pictures")["faces"] == 7


def excluded(facespan):
    folders = facespan.document("folders")["folders"]
    return [Path(path).name for one in folders for path in one["excluded"]]


def test_a_subfolder_is_left_out_until_it_is_scanned_by_name(facespan, pictures):
    scan(facespan, "Pictures")
    said = facespan("folders", "--remove", "Pictures/private/")
    assert "Dropped 2 files" in said.stderr
    assert f"left out: {pictures / 'private'}" in said.stdout
    for inputs in ([], ["Pictures"]):
        report = scan(facespan, *inputs)
        assert (report["files"], report["passed_over"]["folders"]) == (4, 1)
    assert (held(facespan), excluded(facespan)) == ({"family", "work"}, ["private"])

    assert listed(facespan, "--remove", "Pictures/") == {}
    assert scan(facespan, "Pictures")["files"] == 4
    assert scan(facespan, "Pictures/private")["read"] == 2
    assert (listed(facespan), excluded(facespan)) == ({"Pictures": 6}, [])


def test_a_part_of_what_is_left_out_can_be_scanned(facespan, pictures, demo_faces):
    copy_people(demo_faces, pictures / "private", {"fine": 4}, [1])
    scan(facespan, "Pictures")
    facespan("folders", "--remove", "Pictures/private")
    scan(facespan, "Pictures/private/fine")
    assert scan(facespan)["unchanged"] == 5
    assert (held(facespan), excluded(facespan)) == ({"family", "fine", "work"}, ["private"])


def test_no_link_leads_back_to_what_is_left_out(facespan, pictures, demo_faces):
    copy_people(demo_faces, facespan.folder / "far", {"linked": 4, "other": 5}, [1])
    (pictures / "link").symlink_to(facespan.folder / "far")
    (facespan.folder / "second").mkdir()
    (facespan.folder / "second/link").symlink_to(pictures / "private")
    scan(facespan, "Pictures", "second")
    for folder in ("Pictures/link/linked", "Pictures/private"):
        facespan("folders", "--remove", folder)
    scan(facespan)
    assert held(facespan) == {"family", "other", "work"}


def test_only_a_folder_that_is_there_can_be_left_out(facespan, pictures):
    scan(facespan, "Pictures")
    assert "is a file" in facespan.error("folders", "--remove", "Pictures/work/1.pgm")
    assert "not in the library" in facespan.error("folders", "--remove", "Pictures/wrok")
    (pictures / "new").mkdir()
    facespan("folders", "--remove", "Pictures/new")
    (pictures / "new").rmdir()
    scan(facespan)
    assert excluded(facespan) == ["new"]
    scan(facespan, "--prune")
    assert excluded(facespan) == []


def test_a_subfolder_stays_out_through_merging_and_forgetting(facespan, pictures):
    (pictures / "private").rename(pictures / "Ada")
    scan(facespan, "Pictures", "--gallery", "part.db")
    facespan("folders", "--remove", "Pictures/Ada", "--gallery", "part.db")
    facespan("people", "import", "part.db")
    facespan("enroll", "--name", "Ada", "Pictures/work/1.pgm")
    assert facespan.document("forget", "Ada", "--yes")["paths_to_rename"] == [str(pictures / "Ada")]
    assert scan(facespan)["files"] == 4
