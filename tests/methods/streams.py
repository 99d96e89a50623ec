"""Runs a method over tagged sentences as the agents do."""

import msgpack

from counters.counting.cue_counter import CueCounter
from counters.methods import DEFAULT_SIGNIFICANCE_LEVEL, get_classifier
from counters.methods.classifier import ClassifierOptions
from counters.model.cue import EVIDENCE_SEPARATOR, Lemma
from counters.model.profile import NEUTRAL_PROFILE
from stream.methods import get_method
from tests.lang.annotated import parse_annotation


def parse_tagged_text(sentence):
    """Return the tokens of words written as `text[/tag[/lemma[/morph]]]`, with no parse."""
    words = ([*word.split("/"), "", "", ""] for word in sentence.split())
    return parse_annotation(" ".join(f"{w[0]}/{w[1]}//0/{w[2]}/{w[3]}" for w in words))


def extract_frames(method, sentence, rates=None):
    """Return the lemmas and frames that a method sees in one sentence."""
    module, tokens = get_method(method), parse_tagged_text(sentence)
    cues = module.create_extractor(module.LANGUAGES[0], rates or {})(tokens).cues
    return [
        (cue.lemma, cue.frame) for cue in cues if cue.spans and EVIDENCE_SEPARATOR not in cue.frame
    ]


class MethodRunner:
    """A method with its counters, whose rates are published after each batch."""

    def __init__(self, method):
        self.method, self.classifier = get_method(method), get_classifier(method)
        self.lang = self.method.LANGUAGES[0]
        self.counter, self.rates = CueCounter(), {}

    def feed_tokens(self, sentences):
        input_rates = self.rates if self.method.USES_RATES else {}
        extract_cues = self.method.create_extractor(self.lang, input_rates)
        for tokens in sentences:
            self.counter.add_cues(extract_cues(tokens))
        rates = self.classifier.estimate_rates(
            self.lang, self.counter.compute_corpus_counts(self.classifier), self.rates
        )
        self.rates = msgpack.unpackb(msgpack.packb(rates))
        return self

    def feed_sentences(self, sentences):
        return self.feed_tokens(map(parse_tagged_text, sentences))

    def classify_frames(self, candidates=False):
        """Return the result for each lemma and frame."""
        return {
            (text, result.frame): result
            for (pos, text), counts in self.counter.lemmas.items()
            for result in self.classifier.classify_frames(
                Lemma(self.lang, pos, text),
                counts,
                self.rates,
                ClassifierOptions(NEUTRAL_PROFILE, DEFAULT_SIGNIFICANCE_LEVEL, candidates),
            ).frame_results
        }
