"""The gallery from Python, against the command line on the same file."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from pictures import copy_people
from PIL import Image

import facespan as fs

pytestmark = pytest.mark.usefixtures("networks")


@pytest.fixture
def gallery(tmp_path):
    return fs.Gallery(tmp_path / "facespan.db")


def test_what_python_enrols_the_command_names_and_the_reverse(
    with_networks, gallery, demo_faces, tmp_path
):
    image = np.asarray(Image.open(demo_faces / "s3/1.pgm"))
    assert (
        gallery.enroll(copy_people(demo_faces, tmp_path / "people", {"Ada": 1}, [1, 2])).added == 2
    )
    with_networks("enroll", "--name", "李小龙", demo_faces / "s2/1.pgm")
    report = gallery.enroll([image, image, np.zeros((50, 50))], name="Cy")
    assert (report.added, report.already_enrolled, report.no_face[0].path) == (1, 1, "image 2")

    probes = [demo_faces / f"s{person}/3.pgm" for person in (1, 2, 3, 4)]
    faces = gallery.identify(map(Image.open, probes), top=2)

    assert [face.name for face in faces] == ["Ada", "李小龙", "Cy", None]
    lines = with_networks.lines("identify", *probes, "--top", 2)
    assert faces == [line["faces"][0] | {"input": i, "path": None} for i, line in enumerate(lines)]
    assert gallery.people() == with_networks.document("people")["people"]


def test_a_collection_is_scanned_clustered_named_searched_and_forgotten(
    gallery, demo_faces, tmp_path
):
    photos = copy_people(demo_faces, tmp_path / "photos", {"a": 1, "b": 2}, [1, 3, 7])
    of_a = {str(path) for path in (photos / "a").iterdir()}
    assert gallery.scan(photos).faces == 6
    assert gallery.scan([photos]).unchanged == 6

    clusters = gallery.cluster().to_frame().groupby("cluster").path.agg(set)
    (cluster,) = clusters.index[clusters == of_a]
    gallery.name(cluster, "Ada")
    gallery.rename("Ada", "Lovelace")
    gallery.undo()

    assert {hit.path for hit in gallery.find("Ada")} == of_a
    assert {hit.path for hit in gallery.find(Image.open(demo_faces / "s1/5.pgm"))} == of_a
    with pytest.raises(ValueError, match="did you mean 'Ada'"):
        gallery.find("Adda")

    assert gallery.forget("Ada").faces == 3
    assert gallery.people() == []
    assert gallery.find(str(demo_faces / "s1/5.pgm")) == []


def test_a_video_gives_the_appearances_that_the_command_finds(with_networks, data):
    video = data / "video/carphone_pristine.mp4"
    expected = with_networks.document("detect", video)["appearances"]
    assert expected
    assert fs.detect(video) == [one | {"input": 0, "path": str(video)} for one in expected]


def test_threads_may_read_and_write_one_gallery(gallery, demo_faces):
    def enrol_and_identify(person):
        gallery.enroll(demo_faces / f"s{person}/1.pgm", name=f"p{person}")
        return gallery.identify(demo_faces / f"s{person}/1.pgm")[0].name

    with ThreadPoolExecutor(6) as pool:
        names = list(pool.map(enrol_and_identify, range(1, 9)))

    assert names == [f"p{person}" for person in range(1, 9)]
    assert list(gallery.people().to_frame().name) == names


def test_a_refused_call_makes_no_gallery(gallery, demo_faces, tmp_path):
    assert gallery.people() == []
    with pytest.raises(ValueError, match="no photos"):
        gallery.scan(tmp_path)
    with pytest.raises(ValueError, match="name"):
        gallery.enroll(np.zeros((9, 9)), name=" ")
    with pytest.raises(TypeError, match="name="):
        gallery.enroll([demo_faces / "s1/1.pgm"])
    assert not gallery.path.exists()


def test_a_gallery_in_memory_leaves_no_file(demo_faces, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gallery = fs.Gallery(":memory:", builtin=True)
    gallery.enroll(demo_faces / "s2", name="Ada")
    gallery.scan(demo_faces / "s3")
    assert gallery.identify(demo_faces / "s2/7.pgm")[0].name == "Ada"
    assert len(gallery.cluster()) == 10
    assert gallery.forget("Ada").faces == 10
    assert fs.Gallery(":memory:").people() == []
    assert list(tmp_path.iterdir()) == []


def test_forgetting_takes_the_faces_that_are_confirmed(demo_faces):
    gallery = fs.Gallery(":memory:", builtin=True)
    gallery.scan(demo_faces / "s2")
    gallery.enroll(demo_faces / "s2/1.pgm", name="Ada")
    first, *others = (face.id for face in gallery.look_alikes("Ada"))
    report = gallery.forget("Ada", faces=[first])
    assert [face.id for face in report.look_alikes] == others
    assert len(gallery.cluster()) == 9 - report.unnamed_faces


def test_a_subfolder_is_left_out(gallery, demo_faces, tmp_path):
    photos = copy_people(demo_faces, tmp_path / "photos", {"a": 1, "b": 2}, [1, 2])
    gallery.scan(photos)
    assert gallery.remove_folder(photos / "b") == 2
    assert gallery.scan().files == 2
    assert gallery.folders()[0].excluded == [str(photos / "b")]
