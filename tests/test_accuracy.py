"""Floors under the headline figures, on sets that are quick to run. docs/accuracy.md has all."""

from pathlib import Path

from boxes import count_hits, read_boxes
from pictures import copy_people


def test_faces_in_scenes_are_found(with_networks, data):
    truth = read_boxes(data / "detection/cmu-mit/ground_truth_bboxes.txt")
    found, false = count_hits(
        with_networks.lines("detect", data / "detection/cmu-mit/images"), truth
    )
    assert found >= 0.93 * 309
    assert false <= 5


def test_one_photo_each_names_the_rest(with_networks, demo_faces, tmp_path):
    everyone = {f"s{n}": n for n in range(1, 41)}
    with_networks("enroll", copy_people(demo_faces, tmp_path / "first", everyone, [1]))
    rest = copy_people(demo_faces, tmp_path / "rest", everyone, range(2, 11))
    lines = with_networks.lines("identify", rest)
    right = sum(line["faces"][0]["name"] == Path(line["path"]).parent.name for line in lines)
    assert right >= 0.96 * 360
