import numpy as np
import pytest
from boxes import count_hits, overlap
from pictures import copy_people, face_at, group_photo
from PIL import Image

SPACE = "gray | resize(23, 28) | pca(10)"


@pytest.fixture
def scene(demo_faces, tmp_path):
    faces = [(demo_faces / "s5/3.pgm", 20, 30, 0.6), (demo_faces / "s2/3.pgm", 150, 40, 1.2)]
    return group_photo(tmp_path / "scene.png", (300, 200), faces)


@pytest.fixture
def space(facespan, demo_faces, tmp_path):
    copy_people(demo_faces, tmp_path / "crops", {f"s{n}": n for n in range(1, 21)}, [1, 2])
    facespan("train", "crops", "-p", SPACE, "-o", "space.model")
    return "space.model"


@pytest.mark.parametrize("detector", ["yunet", "haar", "space.model"])
def test_every_detector_keeps_to_the_sizes_asked_for(with_networks, scene, space, detector):
    def middles_found(*options):
        faces = with_networks.document("detect", "scene.png", "--detector", detector, *options)[
            "faces"
        ]
        return [face_at(faces, middle) is not None for middle in scene[2 - len(faces) :]]

    assert middles_found("--count", 2, "--min-size", 30) == [True, True]
    assert middles_found("--count", 1, "--min-size", 85) == [True]


def test_the_cascade_works_with_a_network(with_networks, demo_faces, scene):
    for name, number in {"Ada": 5, "Bo": 2}.items():
        with_networks(
            "enroll", "--detector", "haar", "--name", name, demo_faces / f"s{number}/2.pgm"
        )
    faces = with_networks.document("identify", "scene.png", "--detector", "haar")["faces"]
    assert [face_at(faces, middle)["name"] for middle in scene] == ["Ada", "Bo"]


@pytest.mark.parametrize("detector", ["yunet", "haar"])
@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_photo_gives_the_same_faces(with_networks, scene, tmp_path, detector, turns):
    upright = np.array(Image.open(tmp_path / "scene.png"))
    Image.fromarray(np.rot90(upright, turns)).save(tmp_path / "turned.png")
    # For each pixel of the turned photo, its x and y in the upright one.
    origins = np.rot90(np.dstack(np.meshgrid(range(300), range(200))), turns)

    def origin(x, y):
        return origins[round(y), round(x)]

    expected, found = (
        line["faces"]
        for line in with_networks.lines("detect", "scene.png", "turned.png", "--detector", detector)
    )
    assert len(found) == 2
    for face in found:
        x, y, width, height = face["box"]
        twin = face_at(expected, origin(x + width / 2, y + height / 2))
        assert [width, height][:: (-1) ** turns] == pytest.approx(twin["box"][2:], abs=1)
        landmarks = np.array([origin(*point) for point in face["landmarks"]])
        assert landmarks == pytest.approx(np.array(twin["landmarks"]), abs=1)


def test_a_large_turned_photo_is_named_also_after_reembedding(with_networks, demo_faces, tmp_path):
    faces = [(demo_faces / f"s{n}/1.pgm", 500 * n, 700, 2.5) for n in (1, 2, 3)]
    group_photo(tmp_path / "wide.png", (2400, 1600), faces)
    Image.open(tmp_path / "wide.png").transpose(Image.ROTATE_90).save(tmp_path / "tall.png")
    Image.open(demo_faces / "s2/3.pgm").transpose(Image.ROTATE_180).save(tmp_path / "bo.png")
    with_networks("enroll", "--builtin", "--name", "Bo", "bo.png")
    with_networks("reembed", "--encoder", "dlib-resnet")

    found = with_networks.document("identify", "tall.png")["faces"]
    from_the_top = sorted(found, key=lambda face: face["box"][1])
    assert [face["name"] for face in from_the_top] == [None, "Bo", None]


def test_only_a_pca_of_grey_pixels_is_a_detector(facespan, scene, space):
    facespan("train", "crops", "-p", "hog | pca(5)", "-o", "hog.model")
    assert "cannot be a detector" in facespan.error(
        "detect", "scene.png", "--detector", "hog.model"
    )
    assert "PCA model" in facespan.error("detect", "scene.png", "--builtin", "--skin")
    assert "1.01" in facespan.error("detect", "scene.png", "--detector", space, "--step", 1)


def test_the_skin_cue_rules_out_what_is_grey(facespan, scene, space, tmp_path):
    photo = np.array(Image.open(tmp_path / "scene.png"), float)
    photo[30:97, 20:75] *= (1.15, 0.95, 0.8)
    Image.fromarray(photo.clip(0, 255).astype(np.uint8)).save(tmp_path / "tinted.png")
    options = ["--detector", space, "--skin", "--count", 1, "--skin-masks", "masks"]
    face_at(facespan.document("detect", "tinted.png", *options)["faces"], scene[0])
    assert facespan.document("detect", "scene.png", *options)["faces"] == []

    red, green, blue = np.moveaxis(np.array(Image.open(tmp_path / "tinted.png"), int), 2, 0)
    skin = (red > 95) & (green > 40) & (blue > 20) & (red - green > 15) & (red > blue)
    assert (np.array(Image.open(tmp_path / "masks/tinted_1.png")) == 255 * skin).all()
    patches = np.lib.stride_tricks.sliding_window_view(skin, (21, 21)).mean(axis=(2, 3))
    filtered = np.array(Image.open(tmp_path / "masks/tinted_2.png"))[10:-10, 10:-10]
    assert (filtered == 255 * (patches > 0.1)).all()


def test_a_face_space_finds_what_yunet_finds(with_networks, data):
    pipeline = "gray | resize(25, 25) | pca(10)"
    with_networks("train", data / "uw-tga/neutral", "-p", pipeline, "-o", "space.model")
    lines = with_networks.lines("detect", data / "uw-tga/group")
    truth = {line["path"].split("/")[-1]: [face["box"] for face in line["faces"]] for line in lines}
    found, false = count_hits(
        with_networks.lines("detect", data / "uw-tga/group", "--detector", "space.model"), truth
    )
    assert found >= 0.75 * sum(map(len, truth.values()))
    assert false <= 3


def test_a_face_space_of_cats_finds_cats(facespan, data, tmp_path):
    cats = data / "animals/cats"
    others = ",".join(path.name for path in cats.iterdir() if path.is_dir() and path.name != "s1")
    pipeline = "gray | resize(25, 25) | pca(15)"
    facespan("train", cats, "--classes", others, "-p", pipeline, "-o", "cats.model")
    found = 0
    photos = sorted((cats / "s1").glob("*.jpg"))
    for photo in photos:
        group_photo(tmp_path / "scenes" / photo.name, (300, 200), [(photo, 190, 40, 0.45)])
    options = ["--detector", "cats.model", "--count", 1, "--min-size", 60]
    for line in facespan.lines("detect", "scenes", *options):
        found += overlap(line["faces"][0]["box"], (190, 40, 90, 90)) > 0.5
    assert found >= 0.7 * len(photos)


BOX_FILES = {
    "plain.txt": "my scene.png 20 35 75 97\nmy scene.png 0 150 40 190\n",
    "saved.csv": "\ufeffFaces\r\n\r\nfile;x0;y0;x1;y1\r\nmy scene.png;20,5;35;75;97\r\n;;;;\r\n"
    '"my scene.png";0;150;40;190',
    "dlib.xml": "<dataset><images><image file='my scene.png'>"
    "<box left='20' top='35' width='55' height='62'/>"
    "<box left='0' top='150' width='40' height='40'/>"
    "</image></images></dataset>",
}


@pytest.mark.parametrize("name", BOX_FILES)
def test_detectors_are_scored_against_boxes(facespan, scene, tmp_path, name):
    """Of two boxes one is on a face, and the scene's other face has no box."""
    (tmp_path / "scene.png").rename(tmp_path / "my scene.png")
    (tmp_path / name).write_bytes(BOX_FILES[name].encode())
    (result,) = facespan.document("evaluate", name, "--task", "detect", "--builtin")["results"]
    assert (result["found"], result["false"]) == (1, 1)
    assert result["metrics"]["precision"]["mean"] == result["metrics"]["recall"]["mean"] == 0.5


def test_boxes_of_another_form_are_refused(facespan, scene, tmp_path):
    for text, cause in {
        "file x y width height\nscene.png 20 35 55 62": "line 1",
        "scene.png 20 35 75 97\nscene.png 20 35 75": "line 2",
        "gone.png 20 35 75 97": "there is no gone.png",
    }.items():
        (tmp_path / "boxes.txt").write_text(text)
        assert cause in facespan.error("evaluate", "boxes.txt", "--task", "detect", "--builtin")
