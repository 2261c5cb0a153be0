"""Where the command line and its worker processes log."""

import logging


def log_to_stderr() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("nlg_plugin").setLevel(logging.INFO)
