"""Test photos made from the demo faces."""

import shutil

import numpy as np
from PIL import Image


def copy_people(demo_faces, folder, people, photos):
    """A folder per person, from a mapping of new names to ORL's numbers."""
    for name, number in people.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for photo in photos:
            shutil.copyfile(demo_faces / f"s{number}/{photo}.pgm", folder / name / f"{photo}.pgm")
    return folder


def group_photo(path, size, faces):
    """Pastes each (file, x, y, scale) on a plain ground, and returns the middle of each."""
    photo = Image.new("RGB", size, (60, 60, 60))
    middles = []
    for file, x, y, scale in faces:
        face = Image.open(file)
        face = face.resize((round(face.width * scale), round(face.height * scale)), Image.LANCZOS)
        photo.paste(face, (x, y))
        middles.append((x + face.width / 2, y + face.height / 2))
    path.parent.mkdir(parents=True, exist_ok=True)
    photo.save(path)
    return middles


def face_at(faces, point):
    """The one face whose box holds the point."""
    (face,) = (face for face in faces if holds(face["box"], point))
    return face


def holds(box, point):
    x, y, width, height = box
    return x <= point[0] <= x + width and y <= point[1] <= y + height


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB"), float)
