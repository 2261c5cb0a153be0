import importlib
import os
import platform
import sys

PARTS = (
    "sentence",
    "server",
    "memory",
    "lookup",
    "large",
    "joins",
    "questions",
    "workbench",
    "gpu",
)

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"unknown benchmark {min(unknown)!r}; name any of {', '.join(PARTS)}")
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for part in sys.argv[1:] or PARTS:
    print(f"\n{part}", flush=True)
    importlib.import_module(f"benchmarks.{part}").run()
