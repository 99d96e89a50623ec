"""Closed classes of English words. No list may encode which word takes which frame."""

from stream.lang.word_lists import split_words


def _split_phrases(text: str) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(phrase.split()) for phrase in text.split(","))


_PREPOSITIONS = split_words(
    """aboard about above across after against along alongside amid among around as at atop before
    behind below beneath beside between beyond by despite down during for from in inside into like
    near of off on onto outside over past per since through throughout to toward under underneath
    unlike until up via with within without"""
)
# Maps each spelling to the canonical one.
PREPOSITIONS = {word: word for word in _PREPOSITIONS} | {
    "upon": "on", "towards": "toward", "amongst": "among", "amidst": "amid", "till": "until",
}  # fmt: skip

# Preposition-noun-preposition sequences that act as one preposition, which no word governs.
COMPLEX_PREPOSITIONS = _split_phrases(
    """as part of, as result of, at expense of, by means of, by virtue of, by way of, for sake of,
    in accordance with, in addition to, in advance of, in case of, in charge of, in comparison to,
    in comparison with, in conjunction with, in connection to, in connection with, in contrast to,
    in course of, in event of, in exchange for, in face of, in favor of, in favour of, in front of,
    in lieu of, in light of, in line with, in middle of, in midst of, in place of, in regard to,
    in regards to, in relation to, in response to, in return for, in spite of, in terms of,
    in view of, in wake of, on account of, on basis of, on behalf of, on top of, with regard to,
    with regards to, with respect to"""
)
# Adverbs that are spelled as a preposition and one more word.
FIXED_ADVERBS = _split_phrases(
    """after all, as such, as well, at all, at best, at first, at large, at last, at least, at most,
    at once, by contrast, by far, for example, for good, for instance, for now, for sure,
    in addition, in common, in contrast, in effect, in fact, in general, in order, in part,
    in particular, in short, in total, in turn, of course, on average"""
)
# Words that form a preposition with the one after them: "due to", "such as".
PREPOSITION_PREFIXES = split_words(
    "according ahead because contrary due instead next prior regardless thanks"
)
# These locate any event in time or space, so they are weak evidence about the verb.
SETTING_PREPOSITIONS = split_words("after as at before by during for in on")
PARTICIPIAL_PREPOSITIONS = split_words(
    "according concerning depending following including regarding"
)

PARTICLES = split_words(
    """about across ahead along apart around aside away back behind by down forth forward in off
    on out over round through together up"""
)
# Particles that the parser often labels as adverbs.
ADVERBIAL_PARTICLES = split_words(
    "along apart around aside away back down forth forward off out up"
)

SUBJECT_PRONOUNS = split_words("I he she we they")
OBJECT_PRONOUNS = split_words("me you him her us them")
# The models' dependency labels for subjects, and their tags for question words.
SUBJECT_DEPS = split_words("nsubj nsubjpass csubj csubjpass expl")
WH_TAGS = split_words("WDT WP WP$ WRB")
QUOTATION_MARKS = split_words("\" ' '' “ ” ‘ ’")

DAYS = split_words(
    "monday tuesday wednesday thursday friday saturday sunday today tomorrow tonight yesterday"
)
TIME_NOUNS = DAYS | split_words(
    """january february march april may june july august september october november december
    jan. feb. aug. sept. oct. nov. dec. a.m. p.m. afternoon autumn beginning century date dawn day
    decade end era eve evening future hour midnight minute moment month morning night noon occasion
    past period quarter season second spring summer time week weekend while winter year"""
)
PLACE_NOUNS = split_words(
    """area capital city coast country county district east home nation north place region room
    south state street town village west world"""
)
# Nouns of manner and occasion, which make an adverbial with almost any verb.
MANNER_NOUNS = split_words(
    """basis case circumstance condition degree extent fashion level manner pace point rate reason
    scale sense way"""
)
DEGREE_NOUNS = split_words("% bit cent less little lot more most much percent")
MEASURE_NOUNS = split_words("% cent percent point")

# Tagged as nouns.
INDEFINITE_PRONOUNS = split_words(
    """anybody anyone anything everybody everyone everything nobody none nothing one ones others
    somebody someone something"""
)
# Tagged as adjectives, but determiners, numerals or parts of prepositions.
NON_ADJECTIVES = split_words(
    """eighth enough few fewer fifth first former fourth last latter least less many more most
    much next ninth other own prior second seventh several sixth such tenth third"""
)
DEGREE_ADVERBS = split_words("extremely increasingly less more most pretty quite too very")
