"""--scheduler, on a real Dask scheduler and workers, against the same command on one machine."""

import json
import os
import shutil
import signal
import time
from contextlib import closing

import dask
import numpy as np
import pytest
from dask_cluster import DaskCluster, wait_until
from distributed import Client, LocalCluster
from gallery_rows import files_in, rows_of
from pictures import copy_people

import facespan as fs

GRID = "resize(16) | pca(components=[5, 20]) | svm(c=[0.1, 1, 10])"


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory, test_networks):
    environment = os.environ | {"FACESPAN_MODELS": str(test_networks)}
    with closing(DaskCluster(tmp_path_factory.mktemp("dask"), environment)) as cluster:
        cluster.workers = []
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    """With two workers, whatever the last test did to them."""
    living = [worker for worker in shared_cluster.workers if worker.poll() is None]
    shared_cluster.workers = living + [shared_cluster.add_worker() for _ in range(2 - len(living))]
    return shared_cluster


@pytest.fixture(scope="module")
def archive(tmp_path_factory, demo_faces, test_networks):
    """Photos, with a corrupt one, a copy and an odd name, and the rows of their local scan."""
    folder = tmp_path_factory.mktemp("archive")
    photos = copy_people(
        demo_faces, folder / "photos", {f"s{n}": n for n in range(1, 11)}, range(1, 10)
    )
    (photos / "s4/torn.jpg").write_bytes(b"\xff\xd8\xff\xe0 and no more")
    shutil.copy(photos / "s1/1.pgm", photos / "s9/copy.pgm")
    shutil.copy(demo_faces / "s11/1.pgm", photos / os.fsdecode(b"caf\xe9.pgm"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FACESPAN_MODELS", str(test_networks))
        report = fs.Gallery(folder / "local.db").scan(photos)
    assert (report.faces, len(report.skipped)) == (91, 1)
    return photos, rows_of(folder / "local.db")


def pause_workers_at_work(cluster):
    """Returns how many tasks are under way."""
    with Client(cluster.address) as client:
        wait_until(lambda: all(client.processing().values()))
        for worker in cluster.workers:
            worker.send_signal(signal.SIGSTOP)
        return sum(map(len, client.processing().values()))


def test_a_scan_gives_the_local_gallery_though_a_worker_is_killed(
    with_networks, cluster, archive, tmp_path
):
    photos, expected = archive
    scan = with_networks.start("scan", photos, "--json", "--scheduler", cluster.address)
    assert pause_workers_at_work(cluster) > 1
    cluster.workers[0].kill()
    cluster.workers[1].send_signal(signal.SIGCONT)
    out, _ = scan.communicate()

    assert scan.returncode == 3
    assert [one["path"] for one in json.loads(out)["skipped"]] == [str(photos / "s4/torn.jpg")]
    assert rows_of(tmp_path / "facespan.db") == expected


@pytest.mark.usefixtures("networks")
def test_a_scan_whose_client_is_killed_resumes(with_networks, cluster, archive, tmp_path):
    photos, expected = archive
    gallery = tmp_path / "facespan.db"
    scan = with_networks.start("scan", photos, "--scheduler", cluster.address)
    pause_workers_at_work(cluster)
    time.sleep(1.1)  # The writer commits once a second, so now the first reply is committed.
    for worker in cluster.workers:
        worker.send_signal(signal.SIGCONT)
    wait_until(lambda: files_in(gallery))
    scan.kill()
    scan.communicate()
    committed = files_in(gallery)

    report = fs.Gallery(gallery).scan(photos, scheduler=cluster.address)

    assert report.unchanged == committed > 0
    assert report.read > 0
    assert rows_of(gallery) == expected


# Has a worker die of any task that names the torn photo.
FRAIL = """
import os
from types import SimpleNamespace
from facespan import _dask

def frail_job(*arguments, open_job=_dask._job):
    job = open_job(*arguments)
    return SimpleNamespace(run=lambda task: os._exit(1) if b"torn.jpg" in task else job.run(task))

_dask._job = frail_job
"""


@pytest.mark.usefixtures("networks")
def test_a_file_that_kills_workers_is_the_only_one_skipped(archive, tmp_path):
    photos, expected = archive
    (tmp_path / "frail.py").write_text(FRAIL)
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        LocalCluster(
            n_workers=1,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            local_directory=tmp_path,
            preload=[str(tmp_path / "frail.py")],
        ) as frail,
    ):
        report = fs.Gallery(tmp_path / "spread.db").scan(photos, scheduler=frail.scheduler_address)

    (skipped,) = report.skipped
    assert skipped["path"] == str(photos / "s4/torn.jpg")
    assert "died" in skipped["error"]
    assert rows_of(tmp_path / "spread.db") == expected


@pytest.mark.usefixtures("networks")
def test_a_video_scans_on_a_cluster_as_it_does_alone(cluster, data, tmp_path):
    video = data / "video/carphone_pristine.mp4"
    assert fs.Gallery(tmp_path / "alone.db").scan(video).faces > 0
    fs.Gallery(tmp_path / "spread.db").scan(video, scheduler=cluster.address)
    assert rows_of(tmp_path / "spread.db") == rows_of(tmp_path / "alone.db")


def test_a_worker_with_another_encoder_of_the_same_name_is_refused(
    facespan, cluster, archive, test_networks, tmp_path
):
    own = shutil.copytree(test_networks, tmp_path / "networks", copy_function=os.symlink)
    manifest = (own / "mobilefacenet.toml").read_text()
    (own / "mobilefacenet.toml").unlink()
    (own / "mobilefacenet.toml").write_text(manifest.replace('"rgb"', '"bgr"'))
    facespan.environment["FACESPAN_MODELS"] = str(test_networks)
    odd = cluster.add_worker(FACESPAN_MODELS=str(own))

    said = facespan.error("scan", archive[0], "--scheduler", cluster.address)
    odd.terminate()
    odd.wait()

    assert "is refused: its encoder 'mobilefacenet' is not the client's" in said
    assert not (tmp_path / "facespan.db").exists()


def test_the_command_evaluates_on_a_cluster_as_it_does_alone(facespan, cluster, people):
    # A relative path, which the workers could not follow from their own folder.
    line = ("evaluate", people.name, "-p", GRID, "-p", "resize(8) | knn", "--split", "kfold:3")
    assert facespan.document(*line, "--scheduler", cluster.address) == facespan.document(*line)


@pytest.mark.usefixtures("networks")
@pytest.mark.parametrize(
    "options",
    [
        {"pipeline": GRID, "split": "first:5", "report": True},
        {"pipeline": "resize(8) | knn", "split": "loo", "classes": "s1,s2"},
        {"pipeline": "resize(8) | ridge", "strangers": 0.25},
        {"pipeline": "resize(8) | pca(9)", "task": "verify", "seed": 3},
        {"pipeline": "resize(8) | ridge(lambda=[1, 10])", "task": "complete", "hide": "top"},
        {"pipeline": "auto", "split": "first:4", "classes": "s1,s2", "builtin": True},
        {"pipeline": "resize(8)", "task": "verify", "by": "folder", "threshold": 0.02},
    ],
)
def test_every_kind_of_evaluation_comes_back_whole(cluster, people, options):
    assert fs.evaluate(people, scheduler=cluster.address, **options) == fs.evaluate(
        people, **options
    )


def test_the_settings_of_one_split_are_spread_over_the_workers(cluster, people):
    def tasks_run(dask_worker):
        return dask_worker.state.executed_count

    with Client(cluster.address) as client:
        before = client.run(tasks_run)
        fs.evaluate(people, pipeline=GRID, split="first:5", scheduler=client)
        counts = [count - before[worker] for worker, count in client.run(tasks_run).items()]

    assert sum(counts) == 4  # One for each c, with both PCAs; then the test.
    assert min(counts) > 0


def test_a_worker_with_other_networks_is_refused_an_evaluation(facespan, cluster, people):
    said = facespan.error("evaluate", people, "--scheduler", cluster.address)
    assert "is refused" in said
    assert "mobilefacenet" in said
    assert "Traceback" not in said


def test_samples_in_memory_are_not_sent(cluster):
    with pytest.raises(ValueError, match="give its path"):
        fs.evaluate(np.eye(10), [0, 1] * 5, scheduler=cluster.address)


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:1", "tpc://127.0.0.1:1"])
def test_a_scheduler_that_is_not_there_is_an_error(facespan, people, address):
    facespan.environment["DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"] = "0.2s"
    said = facespan.error("evaluate", people, f"--scheduler={address}")
    assert said.startswith(f"facespan: cannot reach the scheduler {address}")
    assert "Traceback" not in said


def test_a_recipe_cannot_choose_a_scheduler(facespan, people, tmp_path):
    (tmp_path / "recipe.toml").write_text('scheduler = "tcp://127.0.0.1:1"')
    assert "not in a recipe" in facespan.error("evaluate", people, "--recipe", "recipe.toml")
