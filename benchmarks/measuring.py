"""Timing and reporting for the benchmarks."""

import os
import time
from contextlib import contextmanager
from types import SimpleNamespace

import psutil

from stream.tagging.models import get_model_directory


def get_cpu_seconds(pid):
    """Return the CPU time of process `pid` and of its terminated children."""
    return sum(psutil.Process(pid).cpu_times()[:4])


@contextmanager
def measure_time():
    """Yield an object that receives the block's `wall` seconds and its children's `cpu` seconds."""
    timing, start_time, start_cpu = SimpleNamespace(), time.perf_counter(), sum(os.times()[2:4])
    yield timing
    timing.wall, timing.cpu = time.perf_counter() - start_time, sum(os.times()[2:4]) - start_cpu


def measure_wall_seconds(function, *arguments, **keywords):
    with measure_time() as timing:
        function(*arguments, **keywords)
    return timing.wall


def load_stock_pipeline(lang, size="sm"):
    import spacy

    return spacy.load(get_model_directory(lang, size), exclude=["ner"])


def time_stock_pipeline(nlp, texts, batch_size):
    """Return the CPU seconds and the token count of `nlp.pipe` on `texts`."""
    start_time = time.process_time()
    token_count = sum(map(len, nlp.pipe(texts, batch_size=batch_size)))
    return time.process_time() - start_time, token_count


def measure_stock_speed(nlp, texts, batch_size):
    """Return the words per CPU second of `nlp.pipe` on `texts`."""
    return sum(len(text.split()) for text in texts) / time_stock_pipeline(nlp, texts, batch_size)[0]


def report_check(name, value, has_passed):
    print(f"{'ok  ' if has_passed else 'MISS'} {name}: {value}", flush=True)
    return has_passed
