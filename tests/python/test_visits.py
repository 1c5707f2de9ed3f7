"""Cameras, visits and backups from Python."""

import pytest
from brokers import wait_for
from videos import shot, write_video

import facespan


def test_a_visitor_is_stored_named_and_erased(networks, demo_faces, tmp_path):
    clip = write_video(tmp_path / "a.mp4", shot(0.5, (demo_faces / "s1/1.pgm", 20, 40)))
    gallery = facespan.Gallery(tmp_path / "a.db")
    with gallery.serve(port=0, camera={"door": clip}, keep_visits=1):
        wait_for(gallery.visits)
    (visit,) = gallery.visits()
    assert (visit.camera, visit.name, visit.visitor) == ("door", None, visit.id)
    assert gallery.visit_picture(visit.id).startswith(b"\xff\xd8")

    gallery.name_visit(visit.id, "Ada")
    assert gallery.identify(demo_faces / "s1/3.pgm")[0].name == "Ada"
    gallery.backup(tmp_path / "b.db")
    assert gallery.erase_visits("all") == 1
    with pytest.raises(facespan.InputError, match="no visit"):
        gallery.erase_visits([visit.id])
    assert [one.name for one in facespan.Gallery(tmp_path / "b.db").visits()] == ["Ada"]
