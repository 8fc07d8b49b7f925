"""The optional config file, and the environment variables that override it."""

import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from cgef_model.errors import InputError

DEFAULT_API_URL = "https://api.stackexchange.com/2.3"
DEFAULT_ARCHIVE_URL = "https://archive.org/download/stackexchange"


@dataclass(frozen=True)
class Config:
    """Each field is a name in the file, and `CGEF_` plus its capitals is a variable."""

    api_key: str = field(default="", repr=False)
    api_url: str = DEFAULT_API_URL
    archive_url: str = DEFAULT_ARCHIVE_URL


def config_file() -> Path:
    return Path(platformdirs.user_config_dir("cgef")) / "config.toml"


def load_config() -> Config:
    file, names = config_file(), list(Config.__dataclass_fields__)
    advice = 'Each line should look like api_key = "your key", with the quotes.'
    try:
        saved = tomllib.loads(file.read_text("utf-8-sig"))
    except FileNotFoundError:
        saved = {}
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None
    except ValueError:  # the parser's message can quote the key
        raise InputError(f"{file} is not TOML in UTF-8. {advice}") from None
    if not all(name in names and isinstance(value, str) for name, value in saved.items()):
        raise InputError(f"{file} can only set {', '.join(names)}. {advice}")
    values = {name: os.environ.get(f"CGEF_{name.upper()}", "").strip() or saved.get(name, "").strip() for name in names}
    return Config(**{name: value for name, value in values.items() if value})
