"""`synie data prepare`: write a named corpus as train.jsonl, dev.jsonl and test.jsonl."""

import argparse

from synie.data.corpora import CORPORA, prepare_corpus, rolesets


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help=f"one of {', '.join(CORPORA)}, {rolesets.NAME}")
    parser.add_argument(
        "--source",
        metavar="DIR",
        help="a folder to search for the corpus's original files; without it an open corpus is downloaded",
    )
    parser.add_argument(
        "-o",
        "--out",
        metavar="DIR",
        help="where to write (default: the cache, where --var corpus=CORPUS looks)",
    )


def run(options: argparse.Namespace) -> None:
    if options.corpus == rolesets.NAME:
        print(rolesets.prepare_rolesets(options.source, options.out))
    else:
        print(prepare_corpus(options.corpus, options.source, options.out))
