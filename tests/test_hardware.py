"""Which device the models take, and how many threads. The GPUs and the limits are stand-ins."""

import os
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
import torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nlg_plugin import NlgError
from nlg_plugin.models import cores, device


@pytest.fixture
def gpu(monkeypatch):
    """Makes torch list a GPU, which fails with `fault` if there is one."""
    ones = torch.ones

    def install(fault=None):
        def on_gpu(*shape, device, dtype):
            if fault:
                warnings.warn("sm_52 is not compatible", stacklevel=1)
                raise RuntimeError(f"{fault}\nCompile with TORCH_USE_CUDA_DSA")
            return ones(*shape, dtype=dtype)

        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch, "ones", on_gpu)

    device._device_for.cache_clear()
    yield install
    device._device_for.cache_clear()


def test_auto_takes_a_gpu_that_works(gpu):
    gpu()
    assert device.device_name() == "cuda"


def test_auto_leaves_a_gpu_that_torch_cannot_use_and_says_so_once(gpu, caplog, recwarn):
    gpu("no kernel image")
    assert (device.device_name(), device.device_name()) == ("cpu", "cpu")
    assert caplog.messages == ["Running on the CPU: torch cannot use the GPU (no kernel image)."]
    assert not recwarn


def test_an_old_driver_is_named(gpu, monkeypatch, caplog, recwarn):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: warnings.warn("too old", stacklevel=1))
    assert device.device_name() == "cpu"
    assert "(too old)" in caplog.text
    assert not recwarn


def test_asking_for_an_unusable_gpu_is_an_error(gpu, monkeypatch):
    gpu("out of memory")
    monkeypatch.setenv("NLG_PLUGIN_DEVICE", "cuda")
    with pytest.raises(NlgError, match=r"\(out of memory\).*--device cpu"):
        device.device_name()


@pytest.fixture
def host(monkeypatch, tmp_path):
    """Has 64 cores, of which the process may run on 48, and the given control groups."""
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(48), raising=False)
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(cores, "_GROUPS", tmp_path)
    monkeypatch.setattr(cores, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(cores, "_CHOSEN_BY_USER", False)

    def limit(membership, files):
        for name, text in {"membership": membership, **files}.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text + "\n")

    threads = torch.get_num_threads()
    cores.limit_threads.cache_clear()
    yield limit
    torch.set_num_threads(threads)


linux = pytest.mark.skipif(sys.platform != "linux", reason="control groups are Linux's")
V1 = {"cpu/cpu.cfs_period_us": "100000"}


@linux
@pytest.mark.parametrize(
    "membership, files, usable",
    [
        ("0::/", {"cpu.max": "200000 100000"}, 2),
        ("0::/", {"cpu.max": "250000 100000"}, 2),
        ("0::/", {"cpu.max": "50000 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, 48),
        ("0::/pod/bot", {"pod/cpu.max": "300000 100000", "pod/bot/cpu.max": "max 100000"}, 3),
        ("4:cpu,cpuacct:/docker/1f", {**V1, "cpu/cpu.cfs_quota_us": "400000"}, 4),
        ("4:cpu,cpuacct:/", {**V1, "cpu/cpu.cfs_quota_us": "-1"}, 48),
        ("", {}, 48),
    ],
)
def test_usable_cores(host, membership, files, usable):
    host(membership, files)
    assert cores.usable_cores() == usable


@linux
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("0123456789 -max\n", max_size=12), st.text("0:/cpu,\n", max_size=12))
def test_any_limit_leaves_a_core(host, quota, membership):
    host(f"0::/\n{membership}", {"cpu.max": quota})
    assert 1 <= cores.usable_cores() <= 48


@linux
def test_workers_share_the_limit(host):
    host("0::/", {"cpu.max": "400000 100000"})
    torch.set_num_threads(8)
    cores.limit_threads()
    assert (os.environ["OMP_NUM_THREADS"], torch.get_num_threads()) == ("4", 4)
    cores.limit_threads(2)
    assert os.environ["OMP_NUM_THREADS"] == "2"


@linux
@pytest.mark.skipif(os.cpu_count() < 2, reason="needs a core to be kept from")
@pytest.mark.parametrize("chosen, threads", [("", "1"), ("3", "3")])
@pytest.mark.parametrize(
    "use",
    [
        "nlg_plugin.cli.main(['ask', 'Who played Neo?', '--no-models'], standalone_mode=False)",
        "nlg_plugin.ask('Who played Neo?', use_models=False)",
    ],
)
def test_the_limit_is_set_unless_the_user_chose(use, chosen, threads):
    code = (
        "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]);"
        f"import nlg_plugin.cli; {use}; print(os.environ['OMP_NUM_THREADS'])"
    )
    environment = {**os.environ, "OMP_NUM_THREADS": chosen}
    said = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert said.splitlines()[-1] == threads
