"""The languages. Each is a directory of `stream/lang/`, with its grammar and its data files."""

import json
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from counters.model.profile import LanguageProfile, Profiles
from framelex.errors import FramelexError

GRAMMAR_VERSION = "0.1.0"
"""Increment with every change to the cues: counts from two grammars must not be mixed."""

LANGUAGE_ROOT = Path(__file__).parent
LANGUAGES = tuple(sorted(grammar.parent.name for grammar in LANGUAGE_ROOT.glob("*/grammar.py")))


def format_made_by(model_name: str) -> str:
    """Return the value of `made_by` for counts from `model_name` and the current grammar."""
    return f"{model_name}, grammar {GRAMMAR_VERSION}"


def validate_language(lang: str) -> str:
    if lang not in LANGUAGES:
        raise FramelexError(f"No grammar for {lang!r}. Choose from: {', '.join(LANGUAGES)}.")
    return lang


def load_language_data(lang: str, name: str) -> dict[str, Any]:
    path = LANGUAGE_ROOT / validate_language(lang) / f"{name}.toml"
    return tomllib.loads(path.read_text("utf-8"))


@cache
def load_profiles() -> Profiles:
    """Read each language's `profile.toml` and `weights.json`. Both files are optional."""
    profiles = {}
    for lang in LANGUAGES:
        has_profile = (LANGUAGE_ROOT / lang / "profile.toml").exists()
        fields = load_language_data(lang, "profile") if has_profile else {}
        if (path := LANGUAGE_ROOT / lang / "weights.json").exists():
            fields["weights"] = json.loads(path.read_bytes())
        profiles[lang] = LanguageProfile(**fields)
    return profiles
