"""Made-up faces, which belong to nobody and so may be kept in the stored fixtures."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

PEOPLE = ["Ada", "Bo", "Çelik", "Дина", "恵美", "Farid"]


def drawn_face(person, photo):
    """Each person has proportions and a pattern of their own. Each photo is shifted a little."""
    own = np.random.RandomState(person)  # Its numbers are the same in every NumPy.
    image = Image.new("L", (120, 140), 70)
    pen = ImageDraw.Draw(image)
    pen.ellipse((18, 12, 102, 128), 190)
    apart, mouth = own.randint(16, 21), own.randint(12, 20)
    for x in (60 - apart, 60 + apart):
        pen.ellipse((x - 11, 50, x + 11, 64), 110)
        pen.ellipse((x - 6, 53, x + 6, 61), 30)
        pen.line((x - 12, 45, x + 12, 45), 80, 3)
    pen.ellipse((52, 79, 68, 85), 120)
    pen.ellipse((60 - mouth, 96, 60 + mouth, 103), 80)
    pattern = Image.fromarray(own.randint(0, 50, (14, 12), np.uint8)).resize(
        image.size, Image.BICUBIC
    )
    levels = np.asarray(image.filter(ImageFilter.GaussianBlur(1.5))) + np.asarray(pattern)
    return Image.fromarray(np.roll(levels, (photo % 3, photo // 3), (0, 1)))


def draw_people(folder, photos):
    for person, name in enumerate(PEOPLE):
        (folder / name).mkdir(parents=True)
        for photo in photos:
            drawn_face(person, photo).save(folder / name / f"{photo}.png")
    return folder
