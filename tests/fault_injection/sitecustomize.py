"""Fault injection for a command and its workers, active when this directory is on PYTHONPATH.

The word "hemlock" crashes a worker, like a bug in native code. INJECTED_FAULT selects other faults.
"""

import os
import signal
import sys

if "stream.agents.worker" in sys.orig_argv:
    from stream.methods import default

    _create_extractor = default.create_extractor

    def _create_crashing_extractor(lang, rates):
        extract_cues = _create_extractor(lang, rates)

        def extract_or_crash(tokens):
            if any(token.text == "hemlock" for token in tokens):
                os.kill(os.getpid(), signal.SIGKILL)
            return extract_cues(tokens)

        return extract_or_crash

    default.create_extractor = _create_crashing_extractor


def kill_process(*arguments, **keywords):
    os.kill(os.getpid(), signal.SIGKILL)


def raise_error(*arguments, **keywords):
    raise ValueError("injected")


def inject_fault(name):
    from counters.jobs.staging import Staging
    from counters.methods import default as classifier
    from counters.store.ledger import Ledger

    classify, swap = classifier.classify_frames, Staging.swap_keys
    match name:
        case "classifier":
            classifier.classify_frames = lambda lemma, *arguments, **keywords: (
                raise_error if lemma.text == "rely" else classify
            )(lemma, *arguments, **keywords)
        case "estimator":
            classifier.estimate_rates = raise_error
        case "kill before swap":
            Staging.swap_keys = kill_process
        case "kill after swap":
            Staging.swap_keys = lambda *arguments: kill_process(swap(*arguments))
        case "kill in reset":
            Ledger.remove_entries = kill_process


if os.environ.get("INJECTED_FAULT"):
    inject_fault(os.environ["INJECTED_FAULT"])
