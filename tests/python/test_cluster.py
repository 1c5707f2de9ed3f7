"""--scheduler, on a real Dask scheduler and workers, against the same command on one machine."""

import os
from contextlib import closing

import facespan as fs
import numpy as np
import pytest
from dask_cluster import DaskCluster
from distributed import Client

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
    assert "dlib-resnet" in said
    assert "Traceback" not in said


def test_samples_in_memory_are_not_sent(cluster):
    with pytest.raises(ValueError, match="give its path"):
        fs.evaluate(np.eye(10), [0, 1] * 5, scheduler=cluster.address)


def test_a_scheduler_that_is_not_there_is_an_error(facespan, people):
    facespan.environment["DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"] = "0.2s"
    said = facespan.error("evaluate", people, "--scheduler=tcp://127.0.0.1:1")
    assert said.startswith("facespan: cannot reach the scheduler tcp://127.0.0.1:1")


def test_a_recipe_cannot_choose_a_scheduler(facespan, people, tmp_path):
    (tmp_path / "recipe.toml").write_text('scheduler = "tcp://127.0.0.1:1"')
    assert "not in a recipe" in facespan.error("evaluate", people, "--recipe", "recipe.toml")
