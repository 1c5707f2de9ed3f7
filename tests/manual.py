"""The manual's pages, and tiny stand-ins for the photos that its examples name."""

import re
import shutil
from pathlib import Path

from pictures import copy_people, group_photo
from PIL import Image

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def lay_photos(folder, demo_faces):
    """people/ and faces/ are labelled. a.jpg, b.jpg and the first face in photos/ show Ada."""
    copy_people(demo_faces, folder / "people", {"Ada": 1, "Grace": 2, "李小龙": 3}, range(1, 5))
    copy_people(demo_faces, folder / "faces", {f"s{n}": n for n in range(1, 13)}, range(1, 6))
    for name, photo in [("a.jpg", 6), ("b.jpg", 7)]:
        Image.open(demo_faces / f"s1/{photo}.pgm").save(folder / name)
    for photo in (8, 9):
        pair = [(demo_faces / f"s{n}/{photo}.pgm", 120 * n - 100, 20, 1) for n in (1, 2)]
        group_photo(folder / f"photos/{photo}.jpg", (260, 150), pair)
    shutil.copytree(ROOT / "recipes", folder / "recipes")
