"""Real git repositories for tests."""

import os
import subprocess

BEFORE_SESSION = "2026-05-01T09:00:00Z"
AFTER_SESSION = "2026-06-01T20:00:00Z"
LONG_AFTER = "2026-07-01T09:00:00Z"


class Repo:
    """Starts on `main` with one commit of `files`, made before any `Story`."""

    def __init__(self, path, files=None):
        self.path = path
        path.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main")
        self.commit(files or {"README.md": "# Shop\n"}, "Start", when=BEFORE_SESSION)

    def git(self, *arguments, when=AFTER_SESSION):
        environment = os.environ | {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
        done = subprocess.run(["git", *arguments], cwd=self.path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        """None deletes a file."""
        for name, content in files.items():
            target = self.path / name
            if content is None:
                target.unlink()
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def commit(self, files=None, message="Change", *, when=AFTER_SESSION):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, when=when)
        return self

    def branch(self, name="feature"):
        self.git("checkout", "-q", "-b", name)
        return self
