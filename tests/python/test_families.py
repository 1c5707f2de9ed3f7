"""One of the families of bench/family_figures.py."""

import random

import facespan


def test_a_family_is_found_over_its_years(networks, data, tmp_path):
    people = sorted((data / "groups/fgnet").iterdir())
    gallery = facespan.Gallery(tmp_path / "family.db")
    gallery.scan(people[:30])
    dice = random.Random(0)
    for person in people[:10]:
        gallery.enroll(dice.sample(sorted(person.iterdir()), 3), name=person.name)
    own = [photo for person in people[:10] for photo in person.iterdir()]
    strangers = sum(len(list(person.iterdir())) for person in people[10:30])

    # The enrolled ones are left out, as selfies.
    hits = gallery.find_everyone()
    right = sum(f"/{hit.person}/" in hit.path for hit in hits)
    chained = sum("chained" in hit for hit in hits)
    assert right > 0.7 * (len(own) - 30)
    assert chained > 0.05 * right
    assert len(hits) - right <= 0.03 * strangers
