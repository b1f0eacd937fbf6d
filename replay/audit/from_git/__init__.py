"""Logs that are stored in git: in Entire's checkpoints, and in packs under `refs/replay/packs/`."""
