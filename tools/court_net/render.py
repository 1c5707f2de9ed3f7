"""Draws small scenes of balls, hoops, players and clutter, each in three frames in a row."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import cos, exp, log, pi, sin
from random import Random
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[Any]
Colour = tuple[float, ...]

SIDE = 160
BACKDROP_SIDE = 448
FRAMES = (-1, 0, 1)
SUBPIXEL_BITS = 3

chance = Random(0)
uniform = chance.uniform


@dataclass
class Scene:
    planes: Picture  # The middle frame's red, green and blue, each followed by a plane of change.
    balls: list[tuple[float, float, float]] = field(default_factory=list)  # x, y and radius.
    rims: list[tuple[float, float, float]] = field(default_factory=list)


def happens(probability: float) -> bool:
    return chance.random() < probability


def spread(least: float, most: float) -> float:
    return exp(uniform(log(least), log(most)))


def towards(angle: float, length: float = 1) -> Picture:
    return length * np.array([sin(angle), cos(angle)])


def hsv(hue: float, saturation: float, value: float) -> Colour:
    parts = ((k + hue / 60) % 6 for k in (5, 3, 1))
    return tuple(255 * value * (1 - saturation * max(0, min(k, 4 - k, 1))) for k in parts)


def any_colour() -> Colour:
    hue = uniform(-20, 40) if happens(0.3) else uniform(0, 360)
    return hsv(hue, chance.random() ** 1.8, uniform(0.03, 1))


def skin_colour() -> Colour:
    return hsv(uniform(0, 28), uniform(0.22, 0.6), uniform(0.2, 0.92))


def leather_colour() -> Colour:
    return hsv(chance.gauss(8, 11), uniform(0.4, 0.9), spread(0.3, 0.95))


def shaded(colour: Colour, gain: float) -> Colour:
    return tuple(min(255, gain * each) for each in colour)


def fixed(points: Any) -> Picture:
    return np.asarray(np.rint(np.asarray(points) * 2**SUBPIXEL_BITS), np.int32)


def stroke(picture: Picture, points: Any, colour: Colour, width: float) -> None:
    cv2.polylines(
        picture, [fixed(points)], False, colour, max(1, round(width)), cv2.LINE_AA, SUBPIXEL_BITS
    )


def fill(picture: Picture, points: Any, colour: Colour) -> None:
    cv2.fillPoly(picture, [fixed(points)], colour, cv2.LINE_AA, SUBPIXEL_BITS)


def oval(centre: Any, across: float, down: float, start: float = 0, end: float = 2 * pi) -> Picture:
    angles = np.linspace(start, end, 20)
    return np.asarray(centre + np.stack([across * np.cos(angles), down * np.sin(angles)], 1))


def write(picture: Picture, place: Any, height: float, colour: Colour) -> None:
    text = "".join(chance.choices("ABCDEGKMNOOQRSUWaeo0123689", k=chance.randint(1, 9)))
    at = (int(place[0]), int(place[1]))
    width = max(1, int(height * uniform(0.05, 0.25)))
    cv2.putText(picture, text, at, chance.randrange(5), height / 22, colour, width, cv2.LINE_AA)


def noise(side: int, grain: float) -> Picture:
    cells = max(2, int(side / grain))
    coarse = np.random.standard_normal((cells, cells)).astype(np.float32)
    return np.asarray(cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC))[..., None]


def paste(picture: Picture, colours: Picture, cover: Picture, corner: Any) -> None:
    """`colours` are already multiplied by `cover`, which is from 0 to 1."""
    x, y = int(corner[0]), int(corner[1])
    left, top = max(x, 0), max(y, 0)
    right = min(x + cover.shape[1], picture.shape[1])
    bottom = min(y + cover.shape[0], picture.shape[0])
    if left < right and top < bottom:
        part = np.s_[top - y : bottom - y, left - x : right - x]
        behind = picture[top:bottom, left:right]
        behind[:] = np.clip(colours[part] + behind * (1 - cover[part][..., None]), 0, 255)


class Head:
    """What is most like a ball, from the front a portrait and else drawn."""

    def __init__(self, radius: float, skin: Colour, portraits: Sequence[Picture]) -> None:
        self.radius, self.skin = radius, skin
        self.hair = hsv(uniform(5, 40), uniform(0, 0.6), uniform(0.03, 0.6) ** 1.5)
        self.parting = uniform(-1, 1)
        self.hairline = uniform(0, 2.8)
        self.face = None
        if happens(0.45):
            size = (max(3, round(2 * radius)), max(4, round(2.5 * radius)))
            face = cv2.resize(chance.choice(portraits)[5:150, 25:135], size, interpolation=3)
            self.cover = np.zeros(face.shape[:2], np.float32)
            fill(self.cover, oval(np.array(size) / 2 - 0.5, size[0] / 2, size[1] / 2), (1,))
            self.face = face * (self.cover[..., None] * uniform(0.4, 1))

    def draw(self, picture: Picture, at: Picture) -> None:
        r = self.radius
        if self.face is not None:
            paste(picture, self.face, self.cover, at - (r, 1.25 * r))
            return
        fill(picture, oval(at, r, 1.2 * r), shaded(self.skin, 0.8))
        fill(picture, oval(at + (0.25 * r * self.parting, 0), 0.6 * r, 0.8 * r), self.skin)
        top = self.parting - pi / 2
        fill(picture, oval(at, r, 1.2 * r, top - self.hairline, top + self.hairline), self.hair)


class Player:
    """Lengths are in the radii of a ball beside them."""

    def __init__(self, unit: float, portraits: Sequence[Picture]) -> None:
        self.unit, self.skin = unit, skin_colour()
        dark = hsv(uniform(-60, 40), uniform(0, 0.35), uniform(0.1, 0.5))
        self.shirt = chance.choices([leather_colour(), dark, any_colour()], [1, 3, 5])[0]
        self.shorts = self.shirt if happens(0.5) else any_colour()
        self.shoes, self.trim = any_colour(), any_colour()
        self.shins = self.skin if happens(0.6) else any_colour()
        self.sleeves = self.skin if happens(0.6) else self.shirt
        self.head = Head(unit * uniform(0.7, 1.1), self.skin, portraits)
        self.width = uniform(0.4, 1.4)
        self.marks = [  # Folds, numbers and badges.
            (
                (uniform(-0.3, 0.9), uniform(-1, 1)),
                np.random.standard_normal((4, 2)) * 0.5,
                shaded(self.shirt, uniform(0.5, 1.3)) if happens(0.7) else self.trim,
            )
            for _ in range(chance.randint(0, 5))
        ]
        arms = [uniform(-pi, pi) if happens(0.5) else uniform(-1, 1) for _ in range(2)]
        legs = [uniform(-0.7, 0.7) for _ in range(4)]
        self.angles = np.array([uniform(-0.4, 0.4), *arms, *(a + uniform(-2, 2) for a in arms)])
        self.angles = np.append(self.angles, legs)
        pace = 0 if happens(0.15) else spread(0.02, 0.4)
        self.turns = np.random.standard_normal(9) * pace * ([0.15] + [1] * 4 + [0.6] * 4)
        self.step = towards(uniform(0, 2 * pi), unit * pace * uniform(0, 3))
        self.hips = np.array([uniform(0, SIDE), uniform(0, SIDE + 4 * unit)])

    def neck(self, frame: int) -> Picture:
        lean = self.angles[0] + frame * self.turns[0]
        return np.asarray(self.hips + frame * self.step - towards(lean, 4.3 * self.unit))

    def limb(self, frame: int, side: int, is_arm: bool) -> Picture:
        angles = (self.angles + frame * self.turns)[(1 if is_arm else 5) + side :: 2]
        root = self.neck(frame) if is_arm else self.hips + frame * self.step
        root = root + ((2 * side - 1) * self.width * self.unit * (1 if is_arm else 0.6), 0)
        length = self.unit * (2.4 if is_arm else 3.6)
        joint = root + towards(angles[0], length)
        return np.array([root, joint, joint + towards(angles[1], length)])

    def draw_arm(self, picture: Picture, frame: int, side: int) -> None:
        arm, unit = self.limb(frame, side, True), self.unit
        stroke(picture, arm[:2], shaded(self.sleeves, 0.85), 0.85 * unit)
        stroke(picture, arm[1:], shaded(self.skin, 0.8), 0.62 * unit)
        stroke(picture, arm[1:] - 0.1 * unit, self.skin, 0.3 * unit)
        fill(picture, oval(arm[2], 0.42 * unit, 0.55 * unit), self.skin)

    def draw(self, picture: Picture, frame: int) -> None:
        unit, neck, hips = self.unit, self.neck(frame), self.hips + frame * self.step
        self.draw_arm(picture, frame, 0)
        for side in (0, 1):
            leg = self.limb(frame, side, False)
            stroke(picture, leg, shaded(self.shins, 0.8), unit)
            stroke(picture, leg - 0.15 * unit, self.shins, 0.45 * unit)
            thigh = [leg[0], 0.25 * leg[0] + 0.75 * leg[1]]
            stroke(picture, thigh, shaded(self.shorts, 0.8 + 0.2 * side), 1.6 * unit)
            fill(picture, oval(leg[2], (1.3 - self.width / 2) * unit, 0.55 * unit), self.shoes)
        stroke(picture, [neck, neck - (0, unit)], shaded(self.skin, 0.7), 0.9 * unit)
        trunk = np.array([neck + (0, unit), hips - (0, unit / 2)])
        for inset, gain in ((0, 0.7), (0.2, 0.82), (0.45, 0.92), (0.75, 1.05)):
            shift, width = -0.4 * inset * unit, (1.7 + self.width - 2 * inset) * unit
            stroke(picture, trunk + shift, shaded(self.shirt, gain), width)
        back = oval(neck + (0, 1.3 * unit), (1 + self.width / 2) * unit, 1.7 * unit)
        if self.angles[0] > 0:  # Rounded, as when they stoop.
            fill(picture, back, shaded(self.shirt, 0.85))
        if self.angles[1] > 0:
            stroke(picture, trunk + (self.width * unit / 2, 0), self.trim, 0.2 * unit)
        self.head.draw(picture, neck - (0, 1.6 * unit))
        self.draw_arm(picture, frame, 1)
        for (along, aside), size, colour in self.marks:
            at = hips + along * (neck - hips) + (aside * self.width * unit, 0)
            fill(picture, at + size * unit, colour)


class Ball:
    def __init__(self, radius: float, at: Picture, step: Picture, is_free: bool) -> None:
        self.radius, self.at, self.step = radius, at, step
        self.bend = np.random.standard_normal(2) * np.hypot(*step) * (0.5 if happens(0.2) else 0.05)
        # One of another colour is known by its flight, or by its seams if it is large.
        is_plain = (is_free and np.hypot(*step) > radius) or radius > 18
        other = hsv(uniform(0, 360), uniform(0, 0.9), uniform(0.4, 1))
        self.colour = other if is_plain and happens(0.22) else leather_colour()
        self.sprite = self.blurred(self.sphere(np.array(self.colour, np.float32)))

    def shows_on(self, picture: Picture) -> bool:
        """One that cannot be seen would teach the net to guess."""
        side = int(2.5 * self.radius)
        behind = cv2.getRectSubPix(picture, (side, side), tuple(map(float, self.at)))
        return bool(np.abs(behind - 0.85 * np.array(self.colour)).max(2).mean() > 28)

    def sphere(self, colour: Picture) -> Picture:
        r = self.radius
        half = int(r + 2 + 0.35 * np.hypot(*self.step))
        y, x = np.mgrid[-half : half + 1, -half : half + 1].astype(np.float32) / r
        normal = np.stack([x, y, np.sqrt(np.maximum(1 - x * x - y * y, 0))], -1)
        light = np.array([uniform(-0.8, 0.8), uniform(-1, -0.2), uniform(0, 0.9)])
        lit = np.maximum(normal @ (light / np.linalg.norm(light)), 0)[..., None]
        turned = normal @ cv2.Rodrigues(np.random.standard_normal(3) * 2)[0]
        u, v, w = np.abs(turned).transpose(2, 0, 1)
        to_seam = np.minimum(np.minimum(u, v), np.abs(u - 0.72 + 0.3 * w * w))
        width = uniform(0.02, 0.05)
        seam = np.clip(1 - to_seam / (width + 0.7 / r), 0, 1) * min(1, 1.6 * width * r)
        surface = np.ones_like(normal) * colour
        if happens(0.15):
            panels = (turned[..., 0] * turned[..., 1] > 0) & (u < 0.72 - 0.3 * w * w)
            surface[panels] = hsv(40, 0.25, 0.85) if happens(0.6) else any_colour()
        logo = (v > 0.2) & (v < 0.45) & (w < 0.5) & (u < 0.6)
        surface *= (1 - uniform(0.2, 1) * seam - uniform(0, 0.5) * logo).clip(0.1)[..., None]
        ambient = uniform(0.35, 0.9)
        surface = surface * (ambient + (1.2 - ambient) * lit) + uniform(0, 70) * lit**8
        cover = np.clip(r * (1 - np.hypot(x, y)) + 0.5, 0, 1)[..., None]
        return np.concatenate([surface * cover, cover], -1).astype(np.float32)

    def blurred(self, sprite: Picture) -> Picture:
        smear = self.step * uniform(0, 0.35) * happens(0.7)
        count = int(np.hypot(*smear)) + 1
        shares = np.linspace(-1, 1, min(count, 9)) if count > 1 else [0]
        return np.asarray(np.mean([moved(sprite, smear * each) for each in shares], 0))

    def draw(self, picture: Picture, frame: int) -> None:
        corner = self.at + frame * self.step + frame * frame * self.bend - len(self.sprite) // 2
        sprite = moved(self.sprite, corner % 1)
        paste(picture, sprite[..., :3], sprite[..., 3], np.floor(corner))


def moved(picture: Picture, shift: Any) -> Picture:
    matrix = np.array([[1, 0, shift[0]], [0, 1, shift[1]]], np.float32)
    return np.asarray(cv2.warpAffine(picture, matrix, picture.shape[1::-1], borderMode=1))


class Hoop:
    """Lengths are in the rim's radii: across the board, up, and out from the board."""

    def __init__(self, radius: float, at: Picture) -> None:
        self.radius, self.at = radius, at
        tilt, turn, roll = uniform(-0.6, 0.45), uniform(-1.75, 1.75), chance.gauss(0, 0.07)
        rotations = [cv2.Rodrigues(np.array(each))[0] for each in np.diag([tilt, turn, roll])]
        self.view = rotations[2] @ rotations[0] @ rotations[1]
        self.iron = hsv(chance.gauss(6, 12), uniform(0.35, 0.95), uniform(0.3, 0.95))
        if happens(0.12):
            self.iron = hsv(uniform(0, 360), uniform(0, 0.4), uniform(0.05, 0.5))

    def seen(self, points: Any) -> Picture:
        x, y, z = self.view @ np.asarray(points, float).T
        return np.asarray(self.at + self.radius * np.stack([x, -y], 1) / (1 - z / 30)[:, None])

    def on_board(self, outline: Any) -> Picture:
        return self.seen([(x, y, -1.65) for x, y in outline])

    def draw_board(self, picture: Picture) -> None:
        r, half, top = self.radius, uniform(2.6, 4), uniform(3, 4)
        steel = any_colour() if happens(0.5) else hsv(0, 0, uniform(0.05, 1))
        back = -uniform(2.2, 9)
        for _ in range(chance.randint(1, 4)):
            root = (uniform(-2, 2) * happens(0.5), uniform(-0.5, 3), -1.7)
            arm = [root, (0, uniform(-3, 2), back), (0, 30 if happens(0.2) else -30, back)]
            stroke(picture, self.seen(arm), steel, r * spread(0.1, 0.7))
        low = -uniform(0.4, 1.2)
        outline = [(-half, low), (-half, top), (half, top), (half, low), (-half, low)]
        if happens(0.2):
            outline = [(0, low), *oval((0, 0.3), half, top, -0.2, pi + 0.2), (0, low)]
        is_glass = happens(0.45)
        white = hsv(uniform(0, 360), uniform(0, 0.15), uniform(0.55, 1))
        board = picture.copy()
        fill(board, self.on_board(outline), white if happens(0.85) else any_colour())
        opacity = uniform(0, 0.35) if is_glass else 1
        cv2.addWeighted(board, opacity, picture, 1 - opacity, 0, picture)
        dark = chance.choice([self.iron, hsv(0, 0, uniform(0, 0.3)), any_colour()])
        paint = white if is_glass and happens(0.8) else dark
        square = [(-1.25, 0), (-1.25, 1.9), (1.25, 1.9), (1.25, 0), (-1.25, 0)]
        for line in (outline, square):
            if happens(0.82):
                stroke(picture, self.on_board(line), paint, r * uniform(0.05, 0.2))
        if happens(0.4):
            pad = [(-half, 1), (-half, low), (half, low), (half, 1)]
            stroke(picture, self.on_board(pad), any_colour(), r * uniform(0.15, 0.4))

    def iron_and_net(self) -> tuple[Picture, Picture]:
        """As paste() takes them. They are drawn larger, as the cords are thinner than a pixel."""
        zoom = 3 if self.radius < 22 else 2 if self.radius < 40 else 1
        layer = np.zeros((zoom * SIDE, zoom * SIDE, 4), np.uint8)

        def draw(points: Any, colour: Colour, width: float) -> None:
            place = (self.seen(points) + 0.5) * zoom - 0.5
            stroke(layer, place, (*colour, 255), width * self.radius * zoom)

        def around(angle: float, radius: float, height: float) -> tuple[float, float, float]:
            return (radius * cos(angle), height, radius * sin(angle))

        if happens(0.85):
            length, waist, sway = uniform(1.3, 2.3), uniform(0.35, 0.7), chance.gauss(0, 0.1)
            cord = hsv(uniform(0, 360), uniform(0, 0.15), uniform(0.45, 1))
            end = cord if happens(0.8) else any_colour()
            width = spread(0.015, 0.085)
            for start in range(12):
                for twist in (-1, 1):
                    knots = np.array(
                        [
                            around(
                                (start + twist * k / 2) * pi / 6,
                                waist + (1 - waist) * (1 - k / 5) ** 2,
                                -length * k / 5,
                            )
                            for k in range(6)
                        ]
                    )
                    knots[:, 0] += sway * knots[:, 1]
                    draw(knots[:4], cord, width)
                    draw(knots[3:], end, width)
        width = uniform(0.06, 0.16)
        draw([(0, -0.1, -1.05), (0, -0.1, -1.6), (0, -0.5, -1.6)], self.iron, uniform(0.1, 0.45))
        for side in (-1, 1) if happens(0.6) else ():
            draw([(side, 0, 0), (0.2 * side, -0.6, -1.6)], self.iron, width / 2)
        draw([around(angle, 1, 0) for angle in np.linspace(0, 2 * pi, 25)], self.iron, width)
        small = cv2.resize(layer, (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype(np.float32)
        return small[..., :3], small[..., 3] / 255


def draw_clutter(picture: Picture, count: int, size: float, palette: Sequence[Colour]) -> None:
    for _ in range(count):
        at = np.random.uniform(0, len(picture), 2)
        r, kind = size * spread(0.3, 3), chance.random()
        colour = shaded(chance.choice(palette), uniform(0.6, 1.3))
        if kind < 0.35:
            fill(picture, at + np.random.standard_normal((chance.randint(3, 6), 2)) * r, colour)
        elif kind < 0.5:
            box = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (r * spread(1, 6), r * spread(1, 4))
            fill(picture, at + box, colour)
        elif kind < 0.55:  # A lamp or a sign, which is round but of no ball's colour.
            fill(picture, oval(at, r, r), hsv(uniform(45, 320), uniform(0, 0.7), uniform(0, 1)))
        elif kind < 0.62:
            fill(picture, oval(at, r, r * chance.choice([0.3, 0.55, 1.8])), colour)
        elif kind < 0.72:
            arc = oval(at, 4 * r, r * uniform(1, 4), uniform(0, 3), uniform(3, 6))
            stroke(picture, arc, colour, spread(1, 4))
        elif kind < 0.8:
            write(picture, at, 2 * r, colour)
        else:
            stroke(picture, [at, at + towards(uniform(0, 2 * pi), 9 * r)], colour, spread(1, 5))


def draw_crowd(picture: Picture, portraits: Sequence[Picture]) -> None:
    unit, dim = spread(3, 9), uniform(0.4, 1)
    picture //= 4
    for y in np.arange(0, len(picture), 4 * unit):
        for x in np.arange(0, len(picture), 3.6 * unit):
            at = np.array([x, y]) + np.random.standard_normal(2) * unit
            fill(picture, oval(at + (0, 3 * unit), 1.9 * unit, 2.4 * unit), any_colour())
            skin = skin_colour()
            stroke(picture, at + (0, 3 * unit) + np.random.randn(2, 2) * unit, skin, 0.6 * unit)
            Head(0.85 * unit, skin, portraits).draw(picture, at)
    picture[:] = picture * dim


def backdrop(portraits: Sequence[Picture]) -> Picture:
    """A floor, a wall, the sky, trees, a fence or a crowd."""
    side, kind = BACKDROP_SIDE, chance.random()
    wood = hsv(uniform(15, 40), uniform(0.2, 0.6), uniform(0.55, 1))
    sky = hsv(uniform(195, 225), uniform(0, 0.5), uniform(0.75, 1))
    picture = np.full((side, side, 3), chance.choice([wood, sky, any_colour()]), np.uint8)
    palette = [any_colour() for _ in range(chance.randint(2, 12))]
    if kind < 0.25:
        draw_crowd(picture, portraits)
    elif kind < 0.42:
        leaves = [hsv(uniform(20, 140), uniform(0.1, 0.7), uniform(0.1, 0.6)) for _ in range(3)]
        density = sum(noise(side, grain) for grain in (2, 5, 20, 90, 150))
        foliage = np.array(chance.choice(leaves)) * (1 + 0.35 * noise(side, spread(1.5, 5)))
        picture = np.where(density > uniform(-2, 1), foliage.clip(0, 255), picture).astype(np.uint8)
    elif kind < 0.7:
        draw_clutter(picture, chance.randint(150, 700), spread(3, 12), palette)
    draw_clutter(picture, chance.randint(3, 50), spread(5, 25), palette)
    for _ in range(chance.randint(0, 3)):
        start, along = np.random.uniform(0, side, 2), towards(uniform(0, pi), uniform(40, 400))
        gap, colour, width = towards(uniform(0, pi), spread(4, 40)), any_colour(), spread(1, 3)
        for i in range(chance.randint(2, 14)):
            stroke(picture, [start + i * gap, start + i * gap + along], colour, width)
    grain = sum(noise(side, each) * spread(0.005, 0.1) for each in (2, 7, 30, 120))
    return np.asarray((picture * (1 + grain)).clip(0, 255).astype(np.uint8))


def part_of(frames: Sequence[Picture]) -> list[Picture]:
    """Of three frames, or of one picture in which leaves or spectators may stir."""
    height, width = frames[0].shape[:2]
    zoom = spread(0.38, 1.4)
    matrix = cv2.getRotationMatrix2D((0, 0), chance.gauss(0, 6), zoom)
    matrix[:, 2] = SIDE / 2 - matrix[:, :2] @ (np.random.uniform(0.15, 0.85, 2) * (width, height))
    colours = np.eye(3)[np.random.permutation(3) if happens(0.25) else slice(None)]
    colours = colours * np.random.uniform(0.85, 1.15, 3) * uniform(0.7, 1.45)
    parts = [
        cv2.transform(
            cv2.warpAffine(each, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT), colours
        )
        for each in frames
    ]
    if len(parts) > 1 or happens(0.6):
        return [parts[i % len(parts)].copy() for i in range(3)]
    grain = spread(8, 30)
    stir = np.concatenate([noise(SIDE, grain), noise(SIDE, grain)], -1) * spread(0.3, 2)
    grid = np.indices((SIDE, SIDE), np.float32)[::-1].transpose(1, 2, 0)
    return [cv2.remap(parts[0], grid + frame * stir, None, 1, borderMode=1) for frame in FRAMES]


def filmed(frames: list[Picture]) -> list[Picture]:
    """Through a lens and a codec, and with the neighbours not quite aligned."""
    blur, quality = spread(0.25, 1), int(uniform(18, 98))
    side = int(SIDE * uniform(0.45, 0.9)) if happens(0.25) else SIDE
    shake = spread(0.03, 1.5) if happens(0.93) else 5
    tint = np.random.uniform(0.9, 1.1, (3, 1)) * uniform(0.7, 1.15)
    saturation = uniform(0.6, 1.25)
    mix = np.hstack([tint * (saturation * np.eye(3) + (1 - saturation) / 3), np.zeros((3, 1))])
    mix[:, 3] = uniform(-25, 20)
    taken = []
    for frame, picture in zip(FRAMES, frames, strict=True):
        shifted = moved(picture, np.random.standard_normal(2) * shake) if frame else picture
        soft = cv2.transform(cv2.GaussianBlur(shifted, (5, 5), blur), mix)
        small = cv2.resize(soft, (side, side), interpolation=cv2.INTER_AREA)
        jpeg = cv2.imencode(".jpg", small[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        taken.append(cv2.resize(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB), (SIDE, SIDE)))
    return taken


def planes_of(before: Picture, now: Picture, after: Picture) -> Picture:
    """As stacked() in sport/court_detector.cc gives them to the net."""
    changes = []
    for other in (before, after):
        red, green, blue = cv2.split(cv2.absdiff(now, other))
        changes.append(cv2.convertScaleAbs(cv2.max(red, cv2.max(green, blue)), alpha=3))
    changes.append(cv2.min(*changes))
    pairs = zip(cv2.split(now), changes, strict=True)
    return np.asarray(cv2.merge([plane for pair in pairs for plane in pair]))


def scene(backdrops: Sequence[Sequence[Sequence[Picture]]], portraits: Sequence[Picture]) -> Scene:
    """`backdrops` has a list of them for each source, so that a long video counts as one."""
    frames = part_of(chance.choice(chance.choice(backdrops)))
    if happens(0.35):
        line = chance.randrange(SIDE)
        for picture, floor in zip(frames, part_of(chance.choice(backdrops[0])), strict=True):
            picture[line:] = floor[line:]
    unit = spread(2.8, 14) if happens(0.87) else spread(14, 44)

    def somewhere(margin: float = 0) -> Picture:
        return np.random.uniform(margin, SIDE - margin, 2)

    def step() -> Picture:
        return towards(uniform(0, 2 * pi), min(unit * spread(0.15, 5), 45) * happens(0.93))

    hoop = Hoop(1.9 * unit * uniform(1, 1.3), somewhere(8)) if unit < 30 and happens(0.45) else None
    if hoop:
        state = chance.getstate()
        for picture in frames:
            chance.setstate(state)
            hoop.draw_board(picture)
    players = [Player(unit * uniform(0.8, 1.4), portraits) for _ in range(chance.randint(0, 4))]
    players = players[: 1 if unit > 12 or hoop else 4]
    balls = [
        Ball(unit * uniform(0.85, 1.2), somewhere(), step(), True)
        for _ in range(chance.randint(0, 1 if unit > 10 else 2))
    ]
    if hoop and happens(0.6):
        at = hoop.at + np.array([chance.gauss(0, 0.4), uniform(-0.6, 2)]) * hoop.radius
        balls.append(Ball(hoop.radius / 1.9, at, step() / 2, False))
    balls = [ball for ball in balls if ball.shows_on(frames[1])]
    held = []
    for player in players:
        if happens(0.45):
            hand = player.limb(0, 1, True)[2]
            at = hand + towards(uniform(0, 2 * pi), player.unit * uniform(0.6, 1.4))
            if unit > 7:
                shift = somewhere(10) - at
                player.hips += shift
                at, hand = at + shift, hand + shift
            held.append((player, Ball(player.unit, at, player.limb(1, 1, True)[2] - hand, False)))

    for frame, picture in zip(FRAMES, frames, strict=True):
        for player in players:
            player.draw(picture, frame)
    held = [(player, ball) for player, ball in held if ball.shows_on(frames[1])]
    front = hoop.iron_and_net() if hoop else None
    for frame, picture in zip(FRAMES, frames, strict=True):
        for player, ball in held:
            ball.draw(picture, frame)
            player.draw_arm(picture, frame, 1)
            player.draw_arm(picture, frame, 0)
        for ball in balls:
            ball.draw(picture, frame)
        if front:
            paste(picture, *front, (0, 0))
    before, now, after = filmed(frames)
    # A video may repeat a frame, and a photo has no other.
    before, after = (now if happens(0.12) else other for other in (before, after))
    return Scene(
        planes_of(before, now, after),
        [(ball.at[0], ball.at[1], ball.radius) for ball in balls + [ball for _, ball in held]],
        [(hoop.at[0], hoop.at[1], hoop.radius)] if hoop else [],
    )
