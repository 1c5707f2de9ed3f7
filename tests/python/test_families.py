"""Names spread through a collection, and not to strangers."""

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


def test_a_name_does_not_spread_to_strangers_who_are_seen_once(networks, data, tmp_path):
    folders = {one: sorted(one.iterdir()) for one in sorted((data / "lfw/images").iterdir())}
    guests = [photos[:12] for photos in folders.values() if len(photos) >= 20][:10]
    strangers = [photos[0] for photos in folders.values() if len(photos) == 1][:300]
    gallery = facespan.Gallery(tmp_path / "event.db")
    gallery.scan([*strangers, *(photo for photos in guests for photo in photos[1:])])
    for photos in guests:
        gallery.enroll(photos[0], name=photos[0].parent.name)
    wrong = {hit.path for hit in gallery.find_everyone()} & set(map(str, strangers))
    # The stated rate for ten people gives 3.7 of their 370 faces.
    assert len(wrong) <= 7
