"""TEI Lex-0: an `entry` for each lemma, and in it a `sense` for each frame."""

from itertools import groupby
from typing import BinaryIO
from xml.sax.saxutils import escape

from counters.exports.contents import ExportContents
from counters.model.control_characters import replace_controls
from framelex import Entry, Example

_HEADER = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" type="lex-0">
<teiHeader>
<fileDesc>
<titleStmt><title>Subcategorization frames</title></titleStmt>
<editionStmt><edition>Snapshot {cursor}, method {method}</edition></editionStmt>
<publicationStmt><publisher>framelex</publisher>
<availability><licence>The examples belong to the sources named with them.</licence></availability>
</publicationStmt>
</fileDesc>
<profileDesc><langUsage>
{languages}<language ident="en" role="workingLanguage">en</language>
</langUsage></profileDesc>
</teiHeader>
<text><body>
"""
_POS_NAMES = {"verb": "verb", "noun": "noun", "adj": "adjective"}


def write_tei(contents: ExportContents, output: BinaryIO) -> None:
    languages = "".join(
        f'<language ident="{lang}" role="objectLanguage">{lang}</language>\n'
        for lang in contents.langs
    )
    header = _HEADER.format(cursor=contents.cursor, method=contents.method, languages=languages)
    output.write(header.encode())
    lemmas = groupby(contents.entries, lambda entry: (entry.lang, entry.lemma, entry.pos))
    number = 0
    for number, ((lang, lemma, pos), entries) in enumerate(lemmas, 1):
        id = f"{lang}.{number}"
        senses = "".join(_format_sense(entry, f"{id}.{n}") for n, entry in enumerate(entries, 1))
        output.write(
            f'<entry xml:id="{id}" xml:lang="{lang}" type="mainEntry">\n'
            f'<form type="lemma"><orth>{_escape_text(lemma)}</orth></form>\n'
            f'<gramGrp><gram type="pos">{_POS_NAMES[pos]}</gram></gramGrp>\n'
            f"{senses}</entry>\n".encode()
        )
    output.write((b"" if number else b"<p/>\n") + b"</body></text>\n</TEI>\n")


def _format_sense(entry: Entry, id: str) -> str:
    notes = "".join(
        f'<note type="{name}">{_escape_text(value)}</note>'
        for name in ("count", "total", "p_value", "documents", "status", "reason")
        if (value := getattr(entry, name)) != ""
    )
    return (
        f'<sense xml:id="{id}">\n<gramGrp><gram type="valency">{_escape_text(entry.frame)}</gram>'
        f'<gram type="construction">{_escape_text(entry.wording)}</gram></gramGrp>\n'
        f"{notes}\n{''.join(map(_format_example, entry.examples or ()))}</sense>\n"
    )


def _format_example(example: Example) -> str:
    source = f"<title>{_escape_text(example.source)}</title>" if example.source else ""
    day = example.published
    citation = source + (f'<date when="{day}">{day}</date>' if day else "")
    reference = f"<bibl>{citation}</bibl>" if citation else ""
    return f'<cit type="example"><quote>{_escape_text(example.text)}</quote>{reference}</cit>\n'


def _escape_text(value: object) -> str:
    return escape(replace_controls(str(value)))
