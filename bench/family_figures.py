"""The figures of docs/accuracy.md for a lifetime of photos.

Usage: family_figures.py DATA SCRATCH [families|selfies|checks]
"""

import datetime
import random
import shutil
import sqlite3
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from service_figures import facespan

DRAWS = 100
FAMILY, STRANGERS, NAMED_EACH = 10, 20, 3


def person_of(path: str) -> str:
    return Path(path).parent.name


def by_person(paths: Iterable[str]) -> dict[str, list[str]]:
    people = defaultdict(list)
    for path in sorted(paths):
        people[person_of(path)].append(path)
    return people


def main_faces(folder: Path) -> dict[str, Any]:
    """The embedded face that is nearest to the middle of each photo."""

    def off_centre(face: Any) -> float:
        x, y, width, height = face["box"]
        across, down = face["source"]["size"]
        return float(abs(2 * x + width - across) + abs(2 * y + height - down))

    return {face["path"]: face for face in sorted(facespan.embed(folder), key=off_centre)[::-1]}


def scanned(data: Path, scratch: Path) -> Path:
    gallery = scratch / "fgnet.db"
    facespan.Gallery(gallery).scan(data / "groups/fgnet")
    return gallery


def collection(
    whole: Path, photos: Iterable[str], names: dict[str, str], dates: dict[str, str]
) -> Any:
    """A gallery of those photos alone, made from the whole one to save scanning them again."""
    part = shutil.copy(whole, whole.with_name("part.db"))
    with closing(sqlite3.connect(part)) as database, database:
        database.execute("PRAGMA foreign_keys = ON")
        media = dict(database.execute("SELECT path, media FROM files"))
        others = [(media[path],) for path in media.keys() - set(photos)]
        database.executemany("DELETE FROM media WHERE id = ?", others)
        database.executemany(
            "UPDATE faces SET name = ?1, name_key = ?1 WHERE id = "
            "(SELECT id FROM faces WHERE media = ?2 ORDER BY width DESC)",
            [(name, media[path]) for path, name in names.items()],
        )
        database.executemany(
            "UPDATE media SET taken = ? WHERE id = ?",
            [(date, media[path]) for path, date in dates.items()],
        )
    return facespan.Gallery(part)


def percent(counts: Counter[str], part: str, whole: str) -> str:
    return f"{100 * counts[part] / counts[whole]:.1f} %"


def families(data: Path, scratch: Path) -> None:
    faces, whole = main_faces(data / "groups/fgnet"), scanned(data, scratch)
    people = by_person(faces)
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for draw in range(DRAWS):
        dice = random.Random(draw)
        everyone = dice.sample(sorted(people), FAMILY + STRANGERS)
        family = everyone[:FAMILY]
        photos = [path for person in everyone for path in people[person]]
        names = {path: one for one in family for path in dice.sample(people[one], NAMED_EACH)}
        others = [path for path in photos if path not in names]
        born = {
            one: datetime.date(1920, 1, 1) + datetime.timedelta(dice.uniform(0, 20 * 365.25))
            for one in everyone
        }
        ages = {path: int(Path(path).name[4:6]) + dice.random() for path in photos}
        dates = {
            path: str(born[person_of(path)] + datetime.timedelta(age * 365.25))
            for path, age in ages.items()
        }

        enrolled = facespan.Gallery(":memory:")
        for path, name in names.items():
            enrolled.enroll(faces[path], name=name)
        named = enrolled.identify([faces[path] for path in others])
        given = {"identify": dict(zip(others, (face["name"] for face in named), strict=True))}
        gallery = collection(whole, photos, names, dates)
        given["find"] = {hit["path"]: hit["person"] for hit in gallery.find_everyone()}
        for one in family:
            gallery.born(one, born[one])
        given["find, with births"] = {hit["path"]: hit["person"] for hit in gallery.find_everyone()}

        for way, answers in given.items():
            for path in others:
                kind = "own" if person_of(path) in family else "strangers"
                outcome = {None: "unnamed", person_of(path): "right"}.get(
                    answers.get(path), "wrong"
                )
                tallies[way].update([kind, f"{kind} {outcome}"])
    for way, tally in tallies.items():
        print(
            f"{way}: of their other photos {percent(tally, 'own right', 'own')} right and "
            f"{percent(tally, 'own wrong', 'own')} wrong; "
            f"{percent(tally, 'strangers wrong', 'strangers')} of strangers' named"
        )


def selfies(data: Path, _: Path) -> None:
    """500 people have one photo each. In turn, one gets a stranger's too, or another of theirs."""
    faces = main_faces(data / "lfw/images")
    people = sorted(by_person(faces).values(), key=len, reverse=True)
    gallery = facespan.Gallery(":memory:")
    for own in people[:500]:
        gallery.enroll(faces[own[0]], name=person_of(own[0]))
    tally: Counter[str] = Counter()
    for own, stranger in zip(people[:500], people[500:], strict=False):
        if len(own) < 2:
            break
        name = person_of(own[0])
        tally.update(all=1, alone=gallery.identify(faces[own[1]])[0]["name"] == name)
        tally.update(right=bool(gallery.enroll(faces[own[1]], name=name)["doubtful"]))
        gallery.undo()
        tally.update(wrong=bool(gallery.enroll(faces[stranger[0]], name=name)["doubtful"]))
        tally.update(beside=gallery.identify(faces[own[1]])[0]["name"] == name)
        gallery.undo()
        gallery.enroll(faces[own[-1]], name=person_of(people[499][0]))
        if len(own) > 2:
            tally.update(three=1, misfiled=gallery.identify(faces[own[1]])[0]["name"] == name)
        gallery.undo()
    print(f"With a photo of theirs under another name, {percent(tally, 'misfiled', 'three')}")
    print(
        f"Of {tally['all']} owners, {percent(tally, 'alone', 'all')} are named, and beside a wrong "
        f"selfie {percent(tally, 'beside', 'all')}. It warns of {percent(tally, 'wrong', 'all')} "
        f"of wrong selfies, and {percent(tally, 'right', 'all')} of right ones"
    )


def checks(data: Path, scratch: Path) -> None:
    """All photos of a family are named, and three of them for another of its members."""
    whole = scanned(data, scratch)
    people = by_person(map(str, (data / "groups/fgnet").glob("*/*")))
    tally: Counter[str] = Counter()
    for draw in range(DRAWS):
        dice = random.Random(draw)
        family = dice.sample(sorted(people), FAMILY)
        names = {path: one for one in family for path in people[one]}
        planted = set(dice.sample(sorted(names), 3))
        for path in sorted(planted):
            names[path] = dice.choice([one for one in family if one != person_of(path)])
        checked = collection(whole, names, names, {}).check_labels()
        flagged = {face["path"] for face in checked["faces"]}
        tally.update(wrong=len(planted), right=len(names) - len(planted))
        tally.update(found=len(flagged & planted), flagged=len(flagged - planted))
    print(
        f"The check finds {percent(tally, 'found', 'wrong')} of the mistakes, and flags "
        f"{percent(tally, 'flagged', 'right')} of the right labels"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (families, selfies, checks)}
    data, scratch = (Path(argument).resolve() for argument in sys.argv[1:3])
    scratch.mkdir(parents=True, exist_ok=True)
    for part in sys.argv[3:] or parts:
        parts[part](data, scratch)
