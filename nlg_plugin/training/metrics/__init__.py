"""The metrics of data-to-text benchmarks, one a module."""
