"""Two tabs edit at random over a bad connection, and a plain model follows what their user chose.

FACESPAN_WALKS sets how many seeds are tried.
"""

import json
import os
import random
from collections import Counter
from functools import partial
from typing import NamedTuple

import pytest
from browsing import button, faces_in, go, held, open_tab, settle
from pictures import copy_people
from serving import Served
from test_gallery import query

NAMES = ["Ada", "Bo", "Cy"]
STEPS = 8


class Label(NamedTuple):
    name: str | None = None
    refused: frozenset = frozenset()
    state: int = 0

    def named(self, name):
        return self._replace(name=name, refused=self.refused - {name.lower()})

    def refusing(self, name):
        return self._replace(refused=self.refused | {name.lower()})


def stored_labels(gallery):
    rows = query(gallery, "SELECT id, name, refused, state FROM faces")
    return {
        face: Label(name, frozenset(json.loads(refused or "[]")), state)
        for face, name, refused, state in rows
    }


class Model:
    def __init__(self, labels):
        self.labels = labels
        self.history = []  # For each edit, the labels that it replaced.
        self.outcomes = Counter()

    def edit(self, seen, chosen, holds=True):
        """Gives faces the `chosen` labels, if those that were `seen` are still true."""
        holds = holds and all(self.labels[face] == seen[face] for face in chosen)
        self.outcomes["saved" if holds else "refused"] += 1
        former = {face: self.labels[face] for face in chosen if self.labels[face] != chosen[face]}
        if holds and former:
            self.history.append(former)
            self.labels = self.labels | chosen


class Tab:
    """Each job is a generator. It yields its faces when its work is prepared, and then what to
    press and what that means for the model. It ends early if its faces are no longer shown."""

    def __init__(self, page, server, model, dice):
        self.page, self.server, self.model, self.dice = page, server, model, dice
        self.marks = {}
        page.goto(server.url)
        page.evaluate("sessionStorage.grid = true")

    def look(self):
        settle(self.page)
        self.seen = self.model.labels
        self.seen_last = self.model.history[-1] if self.model.history else None

    def visit(self, place):
        if self.page.get_by_role("dialog").count():
            self.page.keyboard.press("Escape")
            settle(self.page)
        go(self.page, f"{place}&visit={self.dice.random()}")
        self.look()

    def leave_and_return(self):
        if self.page.get_by_role("dialog").count() == 0:
            go(self.page, "library")
            settle(self.page)
        self.page.go_back()
        self.look()

    def reload(self):
        self.page.reload()
        self.look()

    def name_a_group(self):
        self.visit("people?show=unnamed&singles=1")
        if not (cards := self.page.get_by_role("group").all()):
            return
        title = self.dice.choice(cards).get_attribute("aria-label")
        card = self.page.get_by_role("group", name=title, exact=True)
        name = self.dice.choice(NAMES)
        card.get_by_role("combobox").fill(name)
        yield faces_in(card)
        if not (faces := faces_in(card)):
            return
        seen = self.seen
        willing = [face for face in faces if name.lower() not in seen[face].refused] or faces
        chosen = {face: seen[face].named(name) if face in willing else seen[face] for face in faces}
        press = lambda: card.get_by_role("combobox").press("Enter")  # noqa: E731
        if self.dice.random() < 0.25:
            chosen = {face: seen[face]._replace(state=1) for face in faces}
            press = card.get_by_role("button", name="Hide").click

        def apply():
            groups = self.server.get("clusters")["clusters"]
            now = {f"Group {one['id']}": {face["id"] for face in one["faces"]} for one in groups}
            self.model.edit(seen, chosen, now.get(title) == set(faces))

        yield press, apply

    def answer_a_grid(self):
        if not (people := self.server.get("questions")["people"]):
            return
        name = self.dice.choice(people)["name"]
        self.visit(f"review?name={name}")
        grid = self.page.locator(".answers")
        if not (faces := faces_in(grid)):
            return
        place = self.dice.randrange(len(faces))
        grid.locator(".tile").nth(place).click()
        # A face has one mark, which lapses only for another person who is still there.
        self.marks[faces[place]] = (name, not self.is_marked(faces[place], name))
        yield faces
        if not (faces := faces_in(grid)):
            return
        seen = self.seen
        chosen = {
            face: seen[face].refusing(name)
            if self.is_marked(face, name)
            else seen[face].named(name)
            for face in faces
        }
        exists = lambda: any(label.name == name for label in self.model.labels.values())  # noqa: E731
        yield button(self.page, "Save").click, lambda: self.model.edit(seen, chosen, exists())

    def is_marked(self, face, name):
        about, is_no = self.marks.get(face, (name, False))
        return is_no and (about == name or all(one.name != about for one in self.seen.values()))

    def name_in_the_viewer(self, among=()):
        self.visit("photos?")
        face = self.dice.choice(among or list(self.seen))
        photos = self.server.get("media")["media"]
        (path,) = (one["path"] for one in photos if one["faces"][0]["id"] == face)
        viewer = self.page.get_by_role("dialog")

        def open_viewer():
            self.page.get_by_title(path).click()
            self.look()

        open_viewer()
        name = self.dice.choice([one for one in NAMES if one != self.seen[face].name])
        viewer.get_by_role("combobox").fill(name)
        yield [face]
        if not viewer.count():
            open_viewer()
        seen = self.seen
        if seen[face].name != name:
            yield (
                lambda: viewer.get_by_role("combobox").press("Enter"),
                lambda: self.model.edit(seen, {face: seen[face].named(name)}),
            )

    def undo(self):
        self.visit("people?show=named")
        yield []
        last = self.seen_last

        def apply():
            if self.model.history and self.model.history[-1] is last:
                self.model.labels = self.model.labels | self.model.history.pop()

        if last:
            yield button(self.page, "Undo").click, apply

    def start(self):
        """A job whose work is prepared, and its faces."""
        jobs = [self.name_a_group, self.answer_a_grid, self.name_in_the_viewer, self.undo]
        while (faces := next(job := self.dice.choice(jobs)(), None)) is None:
            pass
        return job, faces

    def finish(self, job, fate="answered", meanwhile=None):
        press, apply = next(job, (None, None))
        if not press:
            return
        changes = lambda url: "/edits/" in url or url.endswith("/undo")  # noqa: E731
        if fate == "slow":
            with held(self.page, changes):
                press()
                meanwhile()
                apply()
        else:
            self.page.route(changes, lambda route: deliver(route, fate), times=1)
            if fate != "never sent":
                apply()
            press()
        self.look()

    def interfere(self, faces):
        """With any job, or with one on those very faces."""
        if self.dice.random() < 0.5:
            job, _ = self.start()
        else:
            next(job := self.name_in_the_viewer(faces))
        self.finish(job)


def deliver(route, fate):
    if fate == "answer lost":
        route.fetch()
    route.continue_() if fate == "answered" else route.abort()


@pytest.mark.parametrize("seed", range(int(os.environ.get("FACESPAN_WALKS", "1"))))
def test_the_labels_are_what_the_user_saw_and_chose(
    with_networks, browser, demo_faces, tmp_path, seed
):
    copy_people(demo_faces, tmp_path / "photos", {"a": 2, "b": 3, "c": 5}, [1, 2, 3, 4])
    with_networks("scan", "photos", "--cluster")
    dice = random.Random(seed)
    with Served(with_networks) as server, open_tab(browser) as one, open_tab(browser) as other:
        for cluster, name in zip(server.get("clusters")["clusters"], NAMES, strict=True):
            server.post("edits/name", faces=[cluster["faces"][0]["id"]], name=name)
        model = Model(stored_labels(tmp_path / "facespan.db"))
        model.history = [
            {face: Label()}
            for name in NAMES
            for face, label in model.labels.items()
            if label.name == name
        ]
        tabs = [Tab(page, server, model, dice) for page in (one, other)]

        for step in range(STEPS):
            tab, second = dice.sample(tabs, 2)
            job, faces = tab.start()
            interfere = partial(second.interfere, faces)
            dice.choice([tab.leave_and_return, tab.reload, interfere])()
            fate = dice.choice(["answered", "slow", "slow", "never sent", "answer lost"])
            tab.finish(job, fate, interfere)
            assert stored_labels(tmp_path / "facespan.db") == model.labels, (step, job, fate)

    if seed == 0:
        assert model.outcomes["saved"] > 3
        assert model.outcomes["refused"] > 1
