"""The stated rate holds for every group and quality of picture, and every unknown has a reason."""

import itertools
import json
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from conftest import Facespan
from pictures import copy_people, face_at, group_photo, holds, pixels
from PIL import Image, ImageFilter
from serving import Served
from videos import shot, write_video

PEOPLE = {"Ada": 2, "Bo": 3, "Cy": 6}


@pytest.fixture
def enrolled(with_networks, demo_faces, tmp_path):
    with_networks("enroll", copy_people(demo_faces, tmp_path / "people", PEOPLE, range(1, 4)))
    return with_networks


@pytest.fixture
def blurred(demo_faces, tmp_path):
    path = tmp_path / "blurred.png"
    group_photo(path, (200, 200), [(demo_faces / "s2/7.pgm", 50, 40, 1)])
    Image.open(path).filter(ImageFilter.GaussianBlur(4.5)).save(path)
    return path


def only_face(facespan, photo, *options):
    (face,) = facespan.document("identify", photo, *options)["faces"]
    return face


def accepted(facespan, photos):
    """Tables of the photos: which two `verify` accepts, each pair once, and the true pairs."""
    main = {}
    for line in facespan.lines("embed", *photos):
        if line["faces"]:
            main[line["path"]] = max(line["faces"], key=lambda face: face["size"])
    (facespan.folder / "faces.json").write_text(json.dumps(list(main.values())))
    same = np.array(facespan.document("compare", "faces.json", "faces.json")["same"])
    people = np.array([Path(path).parent.name for path in main])
    pairs = np.triu(np.ones_like(same), 1)
    true = pairs & (people[:, None] == people)
    return same, pairs, true


@pytest.mark.parametrize("group", ["age-0-2", "asian-men", "indian-women", "white-men"])
def test_tightly_cropped_strangers_of_one_group_seldom_pass_as_one(each_encoder, data, group):
    same, pairs, _ = accepted(each_encoder, [data / "groups/utkface" / group])
    assert pairs.sum() > 7000
    assert same[pairs].mean() <= 0.004  # Some people are in the set twice.


def test_children_of_school_age_are_verified_at_the_stated_rate(with_networks, data):
    photos = [photo for photo in data.glob("groups/fgnet/*/*") if 6 <= int(photo.stem[4:6]) <= 12]
    same, pairs, true = accepted(with_networks, photos)
    assert same[pairs & ~true].mean() <= 0.004
    assert same[true].mean() >= 0.7


def test_a_small_child_is_hidden_though_seldom_named(with_networks, data, tmp_path):
    babies = [photo for photo in data.glob("groups/fgnet/*/*") if int(photo.stem[4:6]) <= 5]
    hidden = []
    for child in sorted({photo.parent for photo in babies}):
        first, *others = sorted(photo for photo in babies if photo.parent == child)
        if len(others) < 3:
            continue
        options = ["--gallery", f"{child.name}.db"]
        with_networks("enroll", "--name", "Ada", first, *options)
        with_networks(
            "identify", *others, "--hide", "Ada", "--blur", child.name, "--solid", *options
        )
        for photo in others:
            (copy,) = (tmp_path / child.name).glob(f"{photo.stem}.*")
            hidden.append(np.abs(pixels(copy) - pixels(photo)).mean() > 10)
    # Most are enrolled as newborns and are years older here. Commit e05cb84, whose rule named far
    # too many babies, hid 18 with this encoder. A stricter rule for names must not hide fewer.
    assert len(hidden) == 57
    assert sum(hidden) >= 18


def test_one_photo_each_names_300_people_and_few_strangers(with_networks, data, tmp_path):
    people = [sorted(person.iterdir()) for person in sorted((data / "lfw/images").iterdir())]
    known = [photos for photos in people if len(photos) > 1][:300]
    rows = "".join(f"{photos[0]},{photos[0].parent.name}\n" for photos in known)
    (tmp_path / "people.csv").write_text("path,name\n" + rows)
    with_networks("enroll", "people.csv")

    def names(photos):
        lines = with_networks.lines("identify", *photos)
        middle = [[one for one in line["faces"] if holds(one["box"], (125, 125))] for line in lines]
        return [faces[0]["name"] if faces else None for faces in middle]

    later = [photos[1] for photos in known]
    right = [name == photo.parent.name for name, photo in zip(names(later), later, strict=True)]
    assert np.mean(right) >= 0.88  # 90 %, less the error of one gallery.
    strangers = names([photos[0] for photos in people if photos not in known])
    assert np.mean([name is not None for name in strangers]) <= 0.02  # 1 %, and that error.


@pytest.mark.parametrize("group", ["age-0-2", "asian-women", "indian-women"])
def test_strangers_of_a_group_that_looks_alike_stay_unknown(each_encoder, data, tmp_path, group):
    photos = sorted((data / "groups/utkface" / group).iterdir())
    embedded = each_encoder.lines("embed", *photos)
    named = []
    for first in range(0, 33, 4):  # One face can be like many, so a single gallery says little.
        enrolled, gallery = photos[first::33], f"{first}.db"
        rows = "".join(f"{photo},{photo.stem}\n" for photo in enrolled)
        (tmp_path / "people.csv").write_text("path,name\n" + rows)
        each_encoder("enroll", "people.csv", "--gallery", gallery)
        strangers = [line for line in embedded if Path(line["path"]) not in enrolled]
        (tmp_path / "strangers.json").write_text(json.dumps(strangers))
        lines = each_encoder.lines("identify", "strangers.json", "--gallery", gallery)
        named += [face["name"] is not None for line in lines for face in line["faces"]]
    assert len(named) > 1100
    assert sum(named) <= 0.03 * len(named)


def grouped_pairs(facespan, photos, person_of):
    """For each pair of faces that `cluster` puts together, whether they are one person."""
    facespan("scan", *photos)
    clusters = facespan.document("cluster")["clusters"]
    groups = [[person_of(Path(face["path"])) for face in one["faces"]] for one in clusters]
    return [first == second for one in groups for first, second in itertools.combinations(one, 2)]


@pytest.mark.parametrize("kind", ["strangers", "masked"])
def test_strangers_of_a_kind_that_the_cohort_lacks_stay_apart(with_networks, data, kind):
    assert len(grouped_pairs(with_networks, [data / "more-cases" / kind], str)) <= 1


def test_each_athlete_has_a_group_with_half_of_their_photos(each_encoder, data):
    each_encoder("scan", data / "sports/athletes")
    clusters = each_encoder.document("cluster")["clusters"]
    groups = [Counter(Path(face["path"]).parent.name for face in one["faces"]) for one in clusters]
    assert len({name for one in groups for name, photos in one.items() if photos >= 6}) == 5


def test_children_are_grouped_by_child(each_encoder, data):
    photos = [photo for photo in data.glob("groups/fgnet/*/*") if int(photo.stem[4:6]) <= 8]
    pairs = grouped_pairs(each_encoder, photos, lambda photo: photo.parent.name)
    sizes = Counter(photo.parent.name for photo in photos).values()
    assert sum(pairs) >= 0.85 * len(pairs)
    least_recall = {"mobilefacenet": 0.3, "dlib-resnet": 0.35}[each_encoder.encoder]
    assert sum(pairs) >= least_recall * sum(size * (size - 1) / 2 for size in sizes)


def test_quality_falls_with_sharpness_and_size(with_networks, demo_faces, blurred, tmp_path):
    group_photo(tmp_path / "level.png", (200, 200), [(demo_faces / "s2/7.pgm", 50, 40, 1)])
    Image.open(tmp_path / "level.png").rotate(-90).save(tmp_path / "tilted.png")
    Image.open(tmp_path / "level.png").resize((60, 60), Image.LANCZOS).save(tmp_path / "small.png")
    lines = with_networks.lines("detect", "level.png", blurred, "small.png", "tilted.png")
    clear, soft, small, tilted = (line["faces"][0] for line in lines)
    assert clear["quality"] > 0.5 > small["quality"] > soft["quality"]
    assert soft["quality"] == soft["sharpness"]
    assert small["size"] == pytest.approx(clear["size"] * 0.3, abs=4)
    assert tilted["pose"]["roll"] - clear["pose"]["roll"] == pytest.approx(90, abs=6)


def test_a_face_that_is_too_poor_is_unknown_everywhere(enrolled, blurred):
    face = only_face(enrolled, blurred)
    assert (face["name"], face["reason_code"]) == (None, "too_poor")
    assert "too blurred" in enrolled("identify", blurred).stdout

    verdict = enrolled.document("verify", "people/Ada/1.pgm", blurred, code=1)
    assert verdict["reason"] == "the second face is too blurred or dark"
    assert "too blurred" in enrolled.error("find", blurred)

    (poor,) = enrolled.document("enroll", "--name", "Dee", blurred)["too_poor"]
    assert (poor["name"], poor["reason"]) == ("Dee", "the face is too blurred or dark")
    assert "Dee" not in [one["name"] for one in only_face(enrolled, blurred, "--top", 9)["top"]]


def test_every_unknown_in_a_photo_has_its_reason(enrolled, demo_faces, tmp_path):
    files = [demo_faces / f"{name}.pgm" for name in ("s2/1", "s2/7", "s35/1")]
    middles = group_photo(
        tmp_path / "group.png",
        (480, 200),
        [(file, 30 + 150 * i, 40, 1) for i, file in enumerate(files)],
    )
    faces = enrolled.document("identify", "group.png")["faces"]
    first, again, stranger = (face_at(faces, middle) for middle in middles)
    assert (first["name"], first["reason"], first["reason_code"]) == ("Ada", None, None)
    assert again["reason"] == "the name Ada went to another face in the photo"
    assert (stranger["name"], stranger["reason_code"]) == (None, "no_match")
    assert stranger["similarity"] < stranger["threshold"]


def test_two_faces_in_a_frame_never_share_a_name(enrolled, demo_faces, tmp_path):
    best, other = demo_faces / "s2/1.pgm", demo_faces / "s2/7.pgm"
    frames = shot(1, (other, 10, 20), (best, 200, 210)) + shot(3, (best, 210, 220))
    frames += shot(1, (other, 10, 20), (best, 220, 210)) + shot(3, (other, 20, 30))
    *lines, video = enrolled.lines(
        "identify", write_video(tmp_path / "two.mp4", frames), "--frames"
    )
    for line in lines:
        assert [face["name"] for face in line["faces"]].count("Ada") <= 1
    named = [one["box"][0] > 160 for one in video["appearances"] if one["name"] == "Ada"]
    assert named[0]
    assert "name_taken" in [one["reason_code"] for one in video["appearances"]]


def test_one_person_under_two_names_is_unknown_until_they_are_merged(enrolled, demo_faces):
    out = enrolled("enroll", "--name", "Ada L", demo_faces / "s2/4.pgm").stdout
    assert "facespan people merge 'Ada L' Ada" in out
    face = only_face(enrolled, demo_faces / "s2/7.pgm")
    assert (face["name"], face["reason_code"]) == (None, "two_names")
    assert "Ada L" in face["reason"]
    assert face["reason"].count("Ada") == 2
    assert only_face(enrolled, demo_faces / "s3/7.pgm")["name"] == "Bo"

    enrolled("people", "merge", "Ada L", "Ada")
    assert only_face(enrolled, demo_faces / "s2/7.pgm")["name"] == "Ada"

    with Served(enrolled) as served:
        report = served.upload("enroll", name="Bob", photo=demo_faces / "s3/4.pgm")
    assert [(one["name"], one["looks_like"]) for one in report["same_person"]] == [("Bob", "Bo")]


def test_two_names_that_share_a_photo_are_two_people(with_networks, demo_faces, tmp_path):
    twins = [(demo_faces / "s2/1.pgm", 30, 40, 1), (demo_faces / "s2/6.pgm", 200, 40, 1)]
    group_photo(tmp_path / "photos/twins.png", (330, 200), twins)
    with_networks("scan", "photos")
    rows = "photos/twins.png,Ann,30,50,92,102\nphotos/twins.png,Eve,200,50,92,102\n"
    (tmp_path / "labels.csv").write_text("path,name,x,y,width,height\n" + rows)
    with_networks("people", "import", "labels.csv")
    names = [only_face(with_networks, file)["name"] for file, *_ in twins]
    assert names == ["Ann", "Eve"]


def test_a_gallery_keeps_its_own_calibration_wherever_it_goes(demo_faces, cache, tmp_path):
    facespan = Facespan(tmp_path, shutil.copytree(cache, tmp_path / "cache"))
    facespan("enroll", "--builtin", copy_people(demo_faces, tmp_path / "people", PEOPLE, [1, 2]))
    shutil.copyfile(tmp_path / "facespan.db", tmp_path / "other.db")
    photo = demo_faces / "s2/7.pgm"
    standard = only_face(facespan, photo)["threshold"]

    # Each of ten people under two names: strangers who look as alike as can be.
    for twin, photos in (("a", [1, 2]), ("b", [3, 4])):
        copy_people(demo_faces, tmp_path / "twins", {f"{twin}{n}": n for n in range(1, 11)}, photos)
    facespan("models", "calibrate", "twins", "--gallery", "facespan.db")
    own = only_face(facespan, photo)["threshold"]
    assert own > standard + 0.1

    shutil.rmtree(tmp_path / "cache")
    shutil.move(tmp_path / "facespan.db", tmp_path / "moved.db")
    assert only_face(facespan, photo, "--gallery", "moved.db")["threshold"] == own
    assert only_face(facespan, photo, "--gallery", "other.db")["threshold"] == standard
    with Served(facespan, "--gallery", "moved.db") as served:
        assert served.upload("identify", photo=photo)["faces"][0]["threshold"] == own
    assert not list(tmp_path.glob("cache/facespan/calibrations*"))


def test_the_server_and_the_command_agree_with_another_detector(enrolled, demo_faces):
    photo = demo_faces / "s2/7.pgm"
    with Served(enrolled, "--detector", "haar") as served:
        assert served.upload("identify", photo=photo)["faces"] == [
            only_face(enrolled, photo, "--detector", "haar")
        ]


def test_an_own_calibration_without_a_cohort_lives_on_as_a_limit(facespan, demo_faces, tmp_path):
    # The distances that a tenth and a hundredth of its strangers lay below.
    plain = {"source": "staff", "pairs": {"tenth": -0.8, "hundredth": -0.8}}
    kept = tmp_path / "cache/facespan/calibrations-1/builtin-1-boxes.json"
    kept.parent.mkdir(parents=True)
    kept.write_text(json.dumps(plain))
    photo = demo_faces / "s2/7.pgm"
    verdict = Facespan(tmp_path, tmp_path / "cache").document("verify", "--builtin", photo, photo)
    assert verdict["threshold"] == pytest.approx(1 - 0.8**2 / 2, abs=1e-3)
