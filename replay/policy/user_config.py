"""The user's own settings. No repository, log or record has a say in them."""

import tomllib
from pathlib import Path
from typing import Annotated

import msgspec
from platformdirs import user_config_path

from replay.parsers.errors import ReplayError


class SecondOpinionConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    # What the screen's key asks, unless a flag names another.
    command: str = ""
    # The most characters in one prompt.
    size: Annotated[int, msgspec.Meta(ge=10_000, le=2_000_000)] = 60_000
    # In seconds, for one call.
    timeout: Annotated[float, msgspec.Meta(gt=0, le=86_400)] = 180
    # How many run at a time.
    calls: Annotated[int, msgspec.Meta(ge=1, le=16)] = 3


class UserConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    # By the name of a command on the review screen: one key, or a list of them.
    keys: dict[str, str | list[str]] = {}
    second_opinion: SecondOpinionConfig = SecondOpinionConfig()


def config_path() -> Path:
    return user_config_path("replay", appauthor=False) / "config.toml"


def user_config() -> UserConfig:
    path = config_path()
    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), UserConfig)
    except FileNotFoundError:
        return UserConfig()
    except UnicodeDecodeError:
        raise ReplayError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise ReplayError(f"{path} could not be read: {error}") from None
