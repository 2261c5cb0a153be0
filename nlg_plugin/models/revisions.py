"""Which commit of a base model is on this machine."""

from pathlib import Path


def downloaded_revision(base: str) -> str | None:
    """The commit that `base` loads as by default. None for a folder, or before a download."""
    if not base or Path(base).is_dir():
        return None
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(base, "config.json")
    except (OSError, ValueError):  # loading the model says what is wrong with the name
        return None
    return Path(config).parent.name if isinstance(config, str) else None
