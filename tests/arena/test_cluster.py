import os
import signal
import threading

import pytest
from distributed import LocalCluster

from rollwise.errors import InputError, PlayerError
from rollwise.query import abgezogen, blocking


@pytest.fixture(scope="module")
def cluster():
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **settings) as running:
        yield running


def test_killing_a_worker_midway_changes_no_result(cluster, tmp_path):
    parent, moves, witness = os.getpid(), [], tmp_path / "killed"

    def careless(position, roll):
        moves.append(1)
        if len(moves) == 300 and os.getpid() != parent:
            try:
                witness.touch(exist_ok=False)
            except FileExistsError:
                return position.moves(roll)[0]
            os.kill(os.getpid(), signal.SIGKILL)
            threading.Event().wait()
        return position.moves(roll)[0]

    local = blocking.simulate(careless, "greedy", games=300, seed=4)
    moves.clear()
    address = cluster.scheduler_address
    assert blocking.simulate(careless, "greedy", games=300, seed=4, scheduler=address) == local
    assert witness.exists()


def test_abgezogen_runs_there_too(cluster):
    local = abgezogen.simulate("greedy", "random", games=300, seed=4)
    address = cluster.scheduler_address
    assert abgezogen.simulate("greedy", "random", games=300, seed=4, scheduler=address) == local


def test_a_failing_function_on_a_worker_gives_its_message(cluster):
    with pytest.raises(PlayerError, match="illegal move 'z9'"):
        blocking.simulate(lambda *_: "z9", "random", games=2, scheduler=cluster.scheduler_address)


def test_a_malformed_address_is_bad_input():
    with pytest.raises(InputError, match="Bad scheduler"):
        blocking.simulate("random", "random", scheduler="nonsense://127.0.0.1:1")
