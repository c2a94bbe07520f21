"""`excerpta batch --ray`, on a real Ray. It is slow to start, so two tests carry everything."""

import socket
import subprocess
import sys
from importlib.util import find_spec

import pytest
from batch_rig import has_ended, make_rows, start, wait_until, with_faults, write_rows

pytestmark = pytest.mark.skipif(
    find_spec("ray") is None or sys.platform != "linux", reason="needs the ray extra, and Linux"
)

BATCH = ("batch", "--model", "lexrank", "-n", 2)

# Holds a cluster open until its input closes, as `ray start` would but on loopback.
CLUSTER = """
import os, sys
from excerpta.batch.ray_session import ray_session

with ray_session("local", 1):
    import ray

    address = ray.get_runtime_context().gcs_address
    print(address, os.environ["RAY_AUTH_TOKEN"], file=sys.__stdout__, flush=True)
    sys.stdin.read()
"""


@pytest.fixture(autouse=True)
def without_rays_logs(monkeypatch):
    monkeypatch.delenv("EXCERPTA_DEBUG", raising=False)


def test_a_local_ray_stays_on_loopback_and_outlives_a_killed_worker(cli, tmp_path):
    import psutil
    import pyarrow.parquet

    rows = make_rows(1500, {900: "stalls-once"})
    (tmp_path / "in").mkdir()
    write_rows(tmp_path / "in" / "a.jsonl", [*rows[:700], "{not json"])
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows[700:]), tmp_path / "in/b.parquet")
    local = cli(*BATCH, "in", "-o", "local.jsonl", cwd=tmp_path)

    (tmp_path / "home").mkdir()
    env = {**with_faults(tmp_path), "HOME": str(tmp_path / "home")}
    on_ray = ("-o", "-", "--ray", "local", "--workers", 2)
    with (
        (tmp_path / "ray.jsonl").open("wb") as printed,
        start(*BATCH, "in", *on_ray, cwd=tmp_path, env=env, stdout=printed) as run,
    ):
        try:
            wait_until(lambda: (tmp_path / "stalls-once").exists() or run.poll() is not None)
            assert run.poll() is None, run.stderr.read()
            pids = {run.pid, *(child.pid for child in psutil.Process(run.pid).children(True))}
            sockets = [found for found in psutil.net_connections() if found.pid in pids]
            commands = [
                " ".join(process.info["cmdline"] or ())
                for process in psutil.process_iter(["cmdline"])
                if process.pid in pids
            ]
            psutil.Process(int((tmp_path / "stalls-once").read_text())).kill()
            stderr = run.communicate(timeout=240)[1]
        finally:
            run.kill()

    assert (run.returncode, stderr) == (1, local.stderr)
    assert (tmp_path / "ray.jsonl").read_bytes() == (tmp_path / "local.jsonl").read_bytes()
    hosts = {end.ip for found in sockets for end in (found.laddr, found.raddr) if end}
    assert hosts and hosts <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
    assert any("raylet" in command for command in commands)
    assert not any("dashboard.py" in command for command in commands)
    models = {tuple(line.split()) for line in (tmp_path / "workers").read_text().splitlines()}
    assert len(models) == len({pid for pid, _, _ in models}) <= 3
    assert not list((tmp_path / "home").iterdir())
    wait_until(lambda: all(map(has_ended, pids)))


def test_a_running_cluster_resumes_a_local_run(cli, tmp_path, monkeypatch):
    write_rows(tmp_path / "in.jsonl", make_rows(600))
    out = tmp_path / "out.jsonl"
    assert cli(*BATCH, "in.jsonl", "-o", out, cwd=tmp_path).returncode == 0
    whole = out.read_bytes()
    out.write_bytes(whole[:20_000])
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], **pipes) as cluster:
        address, token = cluster.stdout.readline().split()
        monkeypatch.setenv("RAY_AUTH_TOKEN", token)
        # More workers than the cluster has room for.
        on_ray = ("--resume", "--ray", address, "--workers", 3)
        done = cli(*BATCH, "in.jsonl", "-o", out, *on_ray, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert out.read_bytes() == whole


def test_a_wrong_address_is_one_line(cli, tmp_path):
    corpus = write_rows(tmp_path / "in.jsonl", make_rows(1))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        for given, status, cause in [
            (address, 1, "Connection refused"),
            (f"ray://{address}", 2, "--ray auto"),
            ("locl", 2, "HOST:PORT"),
        ]:
            done = cli(*BATCH, corpus, "-o", tmp_path / "out.jsonl", "--ray", given)
            assert done.returncode == status
            assert cause in done.stderr and done.stderr.count("\n") == 1
    assert not (tmp_path / "out.jsonl").exists()
