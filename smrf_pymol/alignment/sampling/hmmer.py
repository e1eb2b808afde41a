"""The first alignment: a sample of the sequences, gathered as jackhmmer would."""

import threading
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from pyhmmer import easel, plan7

from ...arrays import Table
from ...compute import Workers
from ..alphabet import Codes, decode
from .paths import Paths, Sequences
from .profile import Profile
from .similarity import shared_words

_AMINO = easel.Alphabet.amino()
#: A hit has at most this P-value.
_CHANCE = 1e-6
_ROWS = 100
#: Each of so many candidates for the seed is tried against so many sequences.
_CANDIDATES, _PROBES = 5, 30
_POOL = 300
#: Pairs of a residue and a column between two reports of progress.
_CELLS_AT_ONCE = 6_000_000


def first_profile(
    sequences: Sequences,
    seeds: Sequence[Codes],
    workers: Workers,
    report: Callable[[], None],
) -> Profile | None:
    """Return the profile of the first relatives of the best of the `seeds`.

    Without seeds, sequences of a usual length are tried. None means no relatives.
    """

    def build(seed: Codes) -> plan7.HMM:
        report()
        sequence = _text(0, seed).digitize(_AMINO)
        return plan7.Builder(_AMINO).build(sequence, plan7.Background(_AMINO))[0]

    def hits(model: plan7.HMM, enough: int) -> tuple[Paths, Table]:
        return _search(model, sequences, enough, workers, report)

    def worth(model: plan7.HMM) -> float:
        probes = sequences.take(np.arange(min(_PROBES, len(sequences))))
        scores = _search(model, probes, _PROBES, workers, report)[1]
        # The root makes many relatives count for more than a few close ones.
        return float(np.sqrt(np.sort(scores)[: None if seeds else -1]).sum())

    def models() -> Iterator[plan7.HMM]:
        yield from sorted(map(build, seeds or _candidates(sequences)), key=worth)[::-1]
        if not seeds:
            # If strangers are many, all the candidates may be among them.
            yield build(_most_akin(sequences))

    for model in models():
        # A candidate finds itself.
        if len(paths := hits(model, _ROWS)[0]) > (not seeds and len(sequences) > 1):
            break
    else:
        return None
    rows = [_text(number, row) for number, row in enumerate(paths.matrix())]
    family = easel.TextMSA(name="family", sequences=rows).digitize(_AMINO)
    builder = plan7.Builder(_AMINO, symfrac=0.0)
    model = builder.build_msa(family, plan7.Background(_AMINO))[0]
    paths = max(hits(model, _ROWS)[0], paths, key=len)
    return Profile.estimate(paths, paths.weights())


def _candidates(sequences: Sequences) -> list[Codes]:
    """Return the first sequences that are neither fragments nor the longest."""
    lengths = sequences.lengths
    least, most = np.quantile(lengths, [0.35, 0.85], method="nearest")
    rows = np.argsort((lengths < least) | (lengths > most), kind="stable")
    return [sequences[row] for row in rows[:_CANDIDATES]]


def _most_akin(sequences: Sequences) -> Codes:
    """Return the sequence that shares the most words with its nearest few."""
    pool = sequences.take(np.arange(min(_POOL, len(sequences))))
    nearest = np.sort(shared_words(pool))[:, -_CANDIDATES:]
    return pool[int(nearest.sum(axis=1).argmax())]


def _text(number: int, codes: Codes) -> easel.TextSequence:
    return easel.TextSequence(name=str(number), sequence=decode(codes))


def _search(
    model: plan7.HMM,
    sequences: Sequences,
    enough: int,
    workers: Workers,
    report: Callable[[], None],
) -> tuple[Paths, Table]:
    """Return the paths of the first hits, and their scores in bits."""
    paths = Paths(sequences, np.full(len(sequences.codes), -1, np.int32), model.M)
    scores, local = np.zeros(len(sequences)), threading.local()

    def work(start: int, stop: int, first: int) -> None:
        rows = range(first + start, first + stop)
        targets = easel.TextSequenceBlock(_text(row, sequences[row]) for row in rows)
        if not hasattr(local, "pipeline"):
            local.pipeline = plan7.Pipeline(_AMINO, Z=1, E=_CHANCE)
        local.pipeline.clear()
        for hit in local.pipeline.search_hmm(model, targets.digitize(_AMINO)).reported:
            row, path = int(hit.name), hit.best_domain.alignment
            in_model = np.frombuffer(path.hmm_sequence.encode(), np.uint8) != ord(".")
            held = np.frombuffer(path.target_sequence.encode(), np.uint8) != ord("-")
            columns = np.where(in_model, in_model.cumsum() + path.hmm_from - 2, -1)
            paths[row][path.target_from - 1 : path.target_to] = columns[held]
            scores[row] = max(hit.score, 1)

    step = int(np.clip(_CELLS_AT_ONCE / model.M / sequences.lengths.mean(), 2, enough))
    for first in range(0, len(sequences), step):
        report()
        workers.run(work, min(step, len(sequences) - first), first)
        if np.count_nonzero(scores) >= enough:
            break
    found = np.flatnonzero(scores)[:enough]
    return paths.take(found), scores[found]
