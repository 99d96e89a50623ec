import pytest

from counters.model.profile import NEUTRAL_PROFILE
from framelex import Frame
from stream.lang.registry import load_profiles


@pytest.mark.parametrize(
    ("lang", "lemma", "frame", "expected"),
    [
        ("en", "fall", "intrans", "fall"),
        ("en", "give", "np np", "give sb sth"),
        ("en", "urge", "np inf", "urge sb/sth to do sth"),
        ("en", "call off", "np", "call off sb/sth"),
        ("en", "appeal", "pp:for pp:to", "appeal for sth to sth"),
        ("de", "anbieten", "np:dat np:acc", "jdm etw anbieten"),
        ("de", "danken", "np:dat pp:für:acc", "jdm danken für + Akk"),
        ("de", "auffordern", "np:acc inf", "jdn/etw auffordern, etw zu tun"),
        ("de", "gelten", "pp:als", "gelten als etw"),
        ("de", "merken", "refl np:acc", "sich etw merken"),
        ("de", "freuen", "refl pp:auf:acc", "sich freuen auf + Akk"),
        ("nl", "wachten", "pp:op", "wachten op sth"),
    ],
)
def test_frames_read_as_in_a_dictionary(lang, lemma, frame, expected):
    profile = load_profiles().get(lang, NEUTRAL_PROFILE)
    assert profile.format_pattern(lemma, Frame.parse(frame)) == expected
