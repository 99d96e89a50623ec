"""The JSON schemas of the API. Their docstrings are published in openapi.json."""

from dataclasses import fields
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, create_model, model_validator

import framelex
from counters.model.cue import Lemma
from stream.app import feeds

Number = int | float
Notation = Annotated[str, BeforeValidator(str)]


class Model(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, extra="allow")

    def __init_subclass__(cls, schema_name: str = "", **kwargs: Any) -> None:
        """Publish the class as `schema_name`, which generated clients depend on."""
        super().__init_subclass__(**kwargs)
        if schema_name:
            cls.__name__ = cls.__qualname__ = schema_name

    @model_validator(mode="before")
    @classmethod
    def _convert_value(cls, value: object) -> object:
        """Other values of the application layer are read by attribute."""
        if isinstance(value, Lemma):
            return {"lang": value.lang, "lemma": value.text, "pos": value.pos}
        return value.to_dict() if isinstance(value, framelex.Entry) else value


class ErrorResponse(Model, schema_name="Refusal"):
    error: str
    """What is wrong, and the remedy."""


class Page[Item](Model):
    items: list[Item]
    total: int
    """Items on all pages."""
    next: int | None
    """The `offset` of the next page, if there is one."""


class Document(Model):
    text: str
    id: str = ""
    lang: str = ""
    """A hint, which the text itself overrules."""
    published: str | float | None = None
    """A date, or seconds since 1970. By default, the time of arrival."""
    source: str = ""
    url: str = ""


class DocumentResult(Model, schema_name="Outcome"):
    id: str = ""
    """The document's own, if it has one."""
    error: str = ""
    """Present if the document was refused."""


class SubmissionResult(Model, schema_name="Receipt"):
    accepted: int
    items: list[DocumentResult]
    """One for each document sent, in order."""


class Headword(Model):
    lang: str
    lemma: str
    pos: str


class LemmaFrame(Headword):
    frame: Notation
    """Slots, joined by spaces: `np pp:of`."""
    wording: str
    """The frame as a dictionary would word it."""


class Entry(LemmaFrame):
    count: Number
    """Uses with this frame."""
    total: Number
    """The lemma's readable uses."""
    p_value: float
    """The chance of so high a count from miscues alone."""
    status: Literal["established", "candidate", "removed"]
    method: str
    share: float
    interval: tuple[float, float]
    """The share's 95% interval."""
    reason: str = ""
    """Why a candidate is not yet established."""


class Example(Model):
    text: str
    spans: list[tuple[int, int]]
    """What to highlight: start and end, in code points."""
    published: str | None
    source: str
    url: str
    document: str


class FramedExample(Example):
    pos: str
    frame: Notation


class Filler(Model):
    word: str
    count: int


class PeriodCount(Model):
    period: str
    """A day or a month."""
    count: int
    words: int
    """All the text published in the period."""


class DetailedEntry(Entry, schema_name="FullEntry"):
    documents: int
    first: str | None
    last: str | None
    fillers: dict[str, list[Filler]]
    """The commonest words in each slot."""
    examples: list[Example] = []
    history: list[PeriodCount] = []


class LookupResult(Model, schema_name="Article"):
    lang: str
    lemma: str
    method: str
    entries: list[DetailedEntry]
    """By word class, and then the commonest first."""


class Match(Headword):
    match: Literal["lemma", "form", "prefix"]
    entries: list[Entry]
    """Empty if the lemma has only candidates."""


class FrameSummary(Model, schema_name="FrameSize"):
    lang: str
    pos: str
    frame: Notation
    lemmas: int
    count: Number
    commonest: list[str]
    """Some of its lemmas."""


class Snapshot(Model):
    cursor: str
    """The events after it keep these entries current."""
    entries: list[Entry]


class Change(Model):
    id: str
    kind: str
    entry: Entry


class Changes(Model):
    cursor: str
    items: list[Change]


class FrameComparison(Model, schema_name="Contrast"):
    frame: Notation
    a: DetailedEntry | None
    b: DetailedEntry | None


class Comparison(Model):
    a: Headword
    b: Headword
    frames: list[FrameComparison]
    """Every frame that is established for either lemma."""


class MethodEntries(LemmaFrame, schema_name="Verdicts"):
    methods: dict[str, Entry]


class MethodComparison(Model):
    methods: list[str]
    frames: list[MethodEntries]


class Score(Model):
    board: str
    method: str
    precision: float
    recall: float
    f: float
    case: float | None
    claimed: int
    required: int


class Scores(Model):
    methods: list[str]
    scores: list[Score]


class AnalysisRequest(Model, schema_name="Text"):
    text: str
    lang: str | None = None
    """By default, it is identified."""


class Cue(Model):
    lemma: str
    pos: str
    frame: Notation
    wording: str
    spans: list[tuple[int, int]]
    roles: dict[Notation, str]
    """`argument` or `adjunct`, for each preposition that the lexicon can judge."""


class Sentence(Model):
    sentence: str
    cues: list[Cue]


class Analysis(Model):
    lang: str
    sentences: list[Sentence]
    skipped: dict[str, int]


class Period(Model):
    first: str | None
    last: str | None
    words: int


class Usage(Model):
    count: int
    documents: int
    per_million: float


class Trend(LemmaFrame):
    kind: Literal["new", "rising", "falling"]
    earlier: Usage
    later: Usage
    ratio: float
    p_value: float


class Trends(Page[Trend]):
    lang: str
    method: str
    tested: int
    earlier: Period
    later: Period


class Source(Model):
    source: str
    documents: int


_FEED_FIELDS: dict[str, Any] = {field.name: field.type for field in fields(feeds.Feed)}


class Feed(create_model("StoredFeed", __base__=Model, **_FEED_FIELDS)):  # type: ignore[misc]
    """Times are seconds since 1970."""

    state: str
    """`ok`, `failing`, `paused` or `new`."""


class MethodStats(Model, schema_name="Figures"):
    sentences: int
    words: int
    duplicates: int
    entries: int


class Status(MethodStats):
    documents: int
    skipped: dict[str, int]
    """By reason."""
    languages: dict[str, int]
    """Words, by language."""
    method: str
    methods: dict[str, MethodStats]
    backlog: int
    """Messages on their way."""
    backlog_still_seconds: float
    failed: int
    """Messages that were set aside."""
    workers: int
    made_by: dict[str, str]
    format: int
    subscribers: int
    """On this server."""
    trouble: str | None
    """Why the service is not ready."""


class ActivitySample(Model, schema_name="Moment"):
    time: float
    words: int
    entries: int
    backlog: int


class Health(Model):
    status: str
