"""The speller against symspellpy, and the taggers on the two treebanks."""

from collections.abc import Iterable
from itertools import accumulate, pairwise

from symspellpy import SymSpell, Verbosity

from benchmarks.data import DATA
from benchmarks.measuring import Targets
from classifier.common.limits import DEFAULT_LIMITS
from classifier.engine.lab.tag_counts import Sentence, count_tags
from classifier.engine.lab.tagging import score_taggers
from classifier.engine.lab.tokenising import sentences_of
from classifier.formats import path_sources
from classifier.formats.tagged import read_tagged
from classifier.services.lab import lab_files


def spelling(targets: Targets) -> None:
    pairs = [line.split("\t") for line in (DATA / "spelling" / "english-dev.tsv").read_text().splitlines()]
    speller = lab_files.built_in_speller()
    peer = SymSpell()
    for word, count in speller.counts.items():
        peer.create_dictionary_entry(word, count)
    ours = sum("".join(token.corrected for token in speller.correct(typed)) == word for word, typed in pairs)
    theirs = sum(
        peer.lookup(typed, Verbosity.TOP, include_unknown=True)[0].term == word for word, typed in pairs
    )
    targets.at_least("Spelling", 100 * ours / len(pairs), 80, f"symspellpy {100 * theirs / len(pairs):.1f}")


def treebank(name: str) -> list[Sentence]:
    (source,) = path_sources([DATA / "pos" / f"{name}.conllu.gz"])
    return list(read_tagged(source, encoding=None, limits=DEFAULT_LIMITS))


def segmentation(targets: Targets) -> None:
    """Measure the F1 of the words' places, when the test sentences are given with no spaces."""

    def places(words: Iterable[str]) -> set[tuple[int, int]]:
        return set(pairwise(accumulate(map(len, words), initial=0)))

    known = lab_files.built_in_tagger(lab_files.MODERN).word_shares
    agreed = 0
    words = 0
    for sentence in treebank(f"{lab_files.MODERN}-test"):
        meant = [word.replace(" ", "") for word, _ in sentence]
        cut = [word for part in sentences_of("".join(meant), known, classical=False) for word in part]
        agreed += len(places(meant) & places(cut))
        words += len(meant) + len(cut)
    targets.note("Segmentation, modern", 200 * agreed / words)


def main() -> None:
    targets = Targets()
    spelling(targets)
    segmentation(targets)
    for name, target in ((lab_files.MODERN, 83), (lab_files.CLASSICAL, 84)):
        test = treebank(f"{name}-test")
        saved = lab_files.dumps(count_tags(treebank(f"{name}-train")))
        scores = score_taggers(lab_files.load_tagger(saved), test)
        word, bigram, hmm = scores.taggers.values()
        detail = f"known {hmm.known:.2%}, unknown {hmm.unknown:.2%}; others {word.all:.2%}, {bigram.all:.2%}"
        targets.at_least(f"Tagging, {name}", 100 * hmm.all, target, detail)
        targets.note(
            "With the shipped counts", 100 * score_taggers(lab_files.built_in_tagger(name), test).accuracy
        )
    targets.exit()


if __name__ == "__main__":
    main()
