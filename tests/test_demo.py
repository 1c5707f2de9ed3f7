import subprocess

from pictures import copy_people
from PIL import Image


def test_the_demo_goes_on_without_the_hub_and_its_advice_works(facespan, demo_faces, tmp_path):
    result = facespan.document("demo")
    assert result["encoder"] == "builtin"
    assert result["known"]["named_rightly"] >= 0.75 * result["known"]["photos"]
    assert result["strangers"]["named"] <= 0.03 * result["strangers"]["photos"]
    assert Image.open(tmp_path / result["picture"]).width > 1000
    assert all(
        item["metrics"]["accuracy"]["mean"] > 0.9 for item in result["comparison"]["results"]
    )
    assert "data:image/png" in (tmp_path / result["report"]).read_text()

    copy_people(demo_faces, tmp_path / "people", {"Ada": 2, "Bob": 3}, [1, 2, 3])
    copy_people(demo_faces, tmp_path, {"photos": 2}, [7])
    for command in result["next"]:
        out = subprocess.check_output(command, shell=True, cwd=tmp_path, env=facespan.environment)
    assert b"photos/7.pgm: Ada" in out
    assert (tmp_path / "named/7.png").exists()
