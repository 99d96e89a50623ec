"""Find trends. Separate from `reports`, because importing SciPy takes half a second."""

from collections.abc import Sequence
from typing import Any

from counters.lexicon import trends
from counters.store.connection import Store
from stream.app.queries.arguments import open_lexicon


def find_trends(
    store: Store, method: str, langs: Sequence[str], earlier: str, later: str
) -> list[dict[str, Any]]:
    """Return a report for each of `langs`, or else for each language that has been counted."""
    lexicon = open_lexicon(store, method)
    langs = langs or lexicon.list_languages()
    return [trends.find_trends(lexicon, lang, earlier, later) for lang in langs]
