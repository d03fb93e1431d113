import _thread
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import camswarm as cs
import distributed
import pytest
from camswarm import _cluster
from scene_support import ENDLESS, TABLES, by_command, everything, files_in, wait_until, write_busy

LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    "threads_per_worker": 1,
}


@pytest.fixture(scope="module")
def disk(tmp_path_factory):
    """The workers' own."""
    return tmp_path_factory.mktemp("workers")


@pytest.fixture(scope="module")
def client(disk):
    cluster = distributed.LocalCluster(n_workers=2, local_directory=disk, **LOOPBACK)
    with cluster, distributed.Client(cluster) as client:
        yield client


def spooled(disk):
    return list(disk.glob("**/camswarm-*/*/*"))


def end(client, worker):
    os.kill(client.run(os.getpid, workers=[worker])[worker], signal.SIGKILL)
    wait_until(lambda: worker not in client.nthreads())


@pytest.mark.parametrize("writes", [False, True])
def test_a_cluster_gives_the_commands_bits(tmp_path, client, disk, monkeypatch, writes):
    monkeypatch.setattr(_cluster, "PIECE_BYTES", 10_000)
    busy = write_busy(tmp_path)
    result = cs.run(busy, tables=TABLES, shards=7, client=client, directory=tmp_path / "out" if writes else None)
    assert everything(result) == by_command(tmp_path, busy)
    assert list(disk.glob("**/camswarm-*")) == []


def test_workers_need_no_input_file(tmp_path):
    busy = write_busy(tmp_path)
    expected = by_command(tmp_path, busy)
    with (
        ThreadPoolExecutor() as threads,
        distributed.LocalCluster(n_workers=0, local_directory=tmp_path / "disk", **LOOPBACK) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        result = threads.submit(cs.run, busy, tables=TABLES, shards=3, client=client)
        wait_until(lambda: cluster.scheduler.tasks)
        busy.unlink()
        (tmp_path / "walk.csv").unlink()
        cluster.scale(1)
        assert everything(result.result(120)) == expected


def test_a_sweep_of_a_frame_is_the_same_on_a_cluster(client):
    frame = {"time": [0, 1, 0, 1], "id": [1, 1, 2, 2], "x": [0, 1, 5, 5], "y": [0, 0, 1, 2]}
    options = {"tracks": frame, "views": 9, "tables": ["audience", "poses"], "shards": 2}
    grid = {"run.seed": [1, 2, 3], "view.spectators.switch_every": [(0.1, 0.3)]}
    here, there = (
        [everything(it) for _, it in cs.sweep(None, grid, client=where, **options)] for where in (None, client)
    )
    assert here == there and len({summary["hash"] for summary, _ in there}) == 3


def test_ending_a_worker_in_mid_run_changes_nothing(tmp_path, client, disk):
    busy, options = write_busy(tmp_path), {"overrides": {"run.duration": 150}, "tables": TABLES, "output_rate": 0.1}
    workers = client.run(lambda dask_worker: dask_worker.local_directory)

    def writer():
        # A part has a hidden name while its shard runs.
        running = [str(path) for path in spooled(disk) if path.name.startswith(".")]
        return next((worker for worker, own in workers.items() if any(it.startswith(own) for it in running)), None)

    with ThreadPoolExecutor() as threads:
        result = threads.submit(cs.run, busy, shards=4, client=client, directory=tmp_path / "out", **options)
        end(client, wait_until(writer))
        assert everything(result.result(300)) == everything(cs.run(busy, **options))
    client.wait_for_workers(2, 120)


def test_ending_a_worker_while_its_part_is_copied_changes_nothing(tmp_path, client, monkeypatch):
    busy, run, ended = write_busy(tmp_path), client.run, []

    def run_then_end(function, *arguments, **options):
        answer = run(function, *arguments, **options)
        if function is _cluster._take_piece and not ended:
            ended.extend(answer)
            end(client, ended[0])
        return answer

    monkeypatch.setattr(_cluster, "PIECE_BYTES", 5000)
    monkeypatch.setattr(client, "run", run_then_end)
    result = cs.run(busy, tables=TABLES, shards=3, client=client, directory=tmp_path / "out")
    assert ended and everything(result) == by_command(tmp_path, busy)
    client.wait_for_workers(2, 120)


def test_ctrl_c_frees_the_workers(tmp_path, client, disk):
    before = set(spooled(disk))

    def interrupt():
        try:
            wait_until(lambda: len(set(spooled(disk)) - before) == 2)
        finally:
            _thread.interrupt_main()

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        cs.run(ENDLESS, tables=["handoffs"], directory=tmp_path, shards=4, client=client)
    assert files_in(tmp_path) == [] and set(spooled(disk)) <= before
    for worker in client.nthreads():
        assert client.submit(abs, -1, workers=[worker], pure=False).result(120) == 1
