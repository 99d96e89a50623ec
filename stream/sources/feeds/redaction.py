"""Redact the secrets of a feed's URL, in the URL itself and wherever the feed repeats them.

In the URL, any possible secret is redacted. Other text needs stronger evidence, because a
parameter's value is often an ordinary word: `key=climate`, `section=wirtschaftspolitik`.
"""

import re
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

USER_INFO = re.compile(r"^(\w+://)?[^/?#]*@")
_MASK = "***"
_MIN_SECRET_LENGTH = 6
"""A shorter value would occur by chance, so it is redacted only after its parameter's name."""
_MIN_TOKEN_LENGTH = 16

_PARAMETER = re.compile(r"(?<=[?&;])([^=&;?]*)=([^&;]+)")
_CREDENTIAL_NAME = re.compile(
    r"(?:auth|credentials?|jwt|pass(?:code|phrase|wd|word)?|pwd?|secret|signature|token"
    r"|(?:access|api|app|private)[-_]?key)$",
    re.I,
)
_SECRET_NAME = re.compile(r"auth|code|cred|jwt|key|login|pass|pw|secret|sess|sig|token|user", re.I)
_PUBLIC_NAME = re.compile(r"keyword|author(?!i[sz])|(?:post|postal|zip)[-_]?code", re.I)
_RANDOM_RUN = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-z]*\d)[a-z\d]{20,}", re.I)
_SEPARATOR = re.compile(r"[-_+ ,.:/]")
_WORD = re.compile(
    r"(?:[A-ZÄÖÜ]?[a-zäöüß]{1,15}|[A-ZÄÖÜ]{0,15})\d{0,4}"  # covid19, G20, 2024
    r"|(?:[A-ZÄÖÜ]?[a-zäöüß]{3,}+)++(?:20\d\d)?"  # ClimateChange, bundestagswahlen2025
)


def redact_url(url: str) -> str:
    """Return `url` with everything that may be a credential masked.

    >>> redact_url("https://me:pw@news.example/rss?keyword=climate&api_key=abc")
    'https://***@news.example/rss?keyword=climate&api_key=***'
    """

    def redact_parameter(match: re.Match[str]) -> str:
        name, value = match.groups()
        is_suspect = _has_secret_name(name) or len(value) >= _MIN_TOKEN_LENGTH
        return f"{name}={_MASK}" if is_suspect else match[0]

    url = _PARAMETER.sub(redact_parameter, USER_INFO.sub(rf"\1{_MASK}@", url))
    return _RANDOM_RUN.sub(_MASK, url)


def redact_tokens(text: str, feed_url: str) -> str:
    """Mask the random tokens and secret `name=value` pairs of `feed_url`, but never a word.

    >>> redact_tokens("Catch swordfish: /a?pw=swordfish", "https://news.example/?pw=swordfish")
    'Catch swordfish: /a?pw=***'
    """
    tokens = [run for run in _RANDOM_RUN.findall(feed_url) if not _is_phrase(run)]
    for name, value in _find_parameters(feed_url):
        if _has_secret_name(name) or _is_token(value):
            prefix = _build_pattern(f"{name}=")
            text = re.sub(rf"({prefix}){_build_pattern(value)}", rf"\1{_MASK}", text)
        if _is_token(value):
            tokens.append(value)
    return _mask_values(text, tokens)


def redact_secrets(text: str, feed_url: str) -> str:
    """Mask all credentials of `feed_url` in a link, a feed's title or an error message.

    >>> redact_secrets("/climate/hunter22", "https://news.example/?code=climate&key=hunter22")
    '/climate/***'
    """
    parts = urlsplit(feed_url)
    user_info = [unquote(value) for value in (parts.username, parts.password) if value]
    secrets = [value for value in user_info if not _is_plain_text(value)] + [
        value
        for name, value in _find_parameters(feed_url)
        if _CREDENTIAL_NAME.search(name) or (_has_secret_name(name) and not _is_plain_text(value))
    ]
    return redact_tokens(_mask_values(text, secrets), feed_url)


def _find_parameters(url: str) -> Iterator[tuple[str, str]]:
    """Yield the decoded parameters of `url`, and of any URL that is a parameter's value."""
    for name, value in _PARAMETER.findall(url):
        decoded = unquote(value, errors="surrogateescape")
        yield unquote(name), decoded
        yield from _find_parameters(decoded)


def _has_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(_PUBLIC_NAME.sub("", name)))


def _is_phrase(value: str) -> bool:
    return all(map(_WORD.fullmatch, _SEPARATOR.split(value)))


def _is_plain_text(value: str) -> bool:
    """Return whether `value` is a phrase of short words without digits."""
    return _is_phrase(value) and not re.search(rf"\d|[^\W_]{{{_MIN_TOKEN_LENGTH}}}", value)


def _is_token(value: str) -> bool:
    return len(value) >= _MIN_TOKEN_LENGTH and "://" not in value and not _is_phrase(value)


def _mask_values(text: str, values: list[str]) -> str:
    for value in sorted(values, key=len, reverse=True):
        if len(value) >= _MIN_SECRET_LENGTH:
            text = re.sub(_build_pattern(value), _MASK, text)
    return text


def _build_pattern(value: str) -> str:
    """Return a regex for `value`, percent-encoded up to twice, and not inside a longer word."""
    pattern = "".join(map(_build_character_pattern, value))
    if value.removesuffix("=").isalpha():
        # The last digit of a preceding escape, as in %3d, is not a letter of a word.
        return rf"(?<!(?<!%\d)[a-z]){pattern}" + ("(?![a-z])" if value.isalpha() else "")
    return pattern


def _build_character_pattern(character: str) -> str:
    if character in "+ ":
        return r"(?:[+ ]|%(?:25)?2[0Bb])"
    encoded = character.encode(errors="surrogateescape")
    escapes = "".join(f"%(?:25)?{byte:02x}" for byte in encoded)
    return f"(?:{re.escape(character)}|(?i:{escapes}))"
