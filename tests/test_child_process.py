"""Jobs that run in a process of their own."""

import logging
import os

import pytest

from nlg_plugin import NlgError
from nlg_plugin.models.child_process import in_child_process


def test_a_job_runs_elsewhere_and_large_values_pass_both_ways(write):
    write("logging.py", "raise SystemExit('a file in the working folder was imported')")
    assert in_child_process(os.getpid) != os.getpid()
    assert in_child_process(str.upper, "é" * 500_000) == "É" * 500_000


def test_what_a_job_prints_or_logs_goes_to_stderr(capfd, caplog):
    caplog.set_level(logging.INFO, "nlg_plugin")
    assert in_child_process(os.write, 1, b"printed\n") == 8
    in_child_process(logging.getLogger("nlg_plugin.models").info, "logged")
    assert capfd.readouterr() == ("", "printed\nlogged\n")


def test_an_error_comes_back_and_a_death_is_one_line():
    with pytest.raises(ValueError, match="invalid literal"):
        in_child_process(int, "x")
    with pytest.raises(NlgError, match="stopped with status 9; give it"):
        in_child_process(os._exit, 9)
