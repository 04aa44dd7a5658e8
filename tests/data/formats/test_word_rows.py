import pytest

from synie.data import formats
from synie.data.sentence import Frame, Span
from synie.errors import ConfigError, DataError

WORDS = ["Ada", "Moss", "left", "Leeds", "."]
POS = ["NNP", "NNP", "VBD", "NNP", "."]
BIO = "B-PER I-PER O B-LOC O"
ENTITIES = [Span(0, 2, "PER"), Span(3, 4, "LOC")]


def rows(template, tags=BIO, header=None, between="\n"):
    """The sentence three times. s counts sentences, i and n words from 0 and 1, and k all the words."""
    sentences = [
        "".join(
            template.format(
                s=s, i=i, n=i + 1, k=5 * s + i, at=6 * i, word=word, low=word.lower(), pos=pos, tag=tag
            )
            + "\n"
            for i, (word, pos, tag) in enumerate(zip(WORDS, POS, tags.split(), strict=True))
        )
        for s in range(3)
    ]
    return (f"{header}\n" if header else "") + between.join(sentences)


LAYOUTS = {
    "chunks before the tags": (rows("{n} {word} {pos} B-NP {tag}"), POS),
    "a count through the file": (rows("{k}\t{word}\t{tag}"), None),
    "sentence and word numbers": (rows("{s}\t{i}\t{word}\t{pos}\t{tag}"), POS),
    "a document's name first": (rows("news {word} {tag}"), None),
    "offsets first": (rows("{at}\t{at}\t{word}\t{tag}"), None),
    "lemmas before the parts of speech": (rows("{word} {low} {pos} {tag}"), POS),
    "sentence numbers and no blank line": (rows("{s}\t{word}\t{tag}", between=""), None),
    "an empty nested level": (rows("{word}\t{tag}\tO"), None),
    "CSV with no header": (rows("{word},{tag}", between=",\n"), None),
    "pandas' CSV": (rows("{k},{s},{word},{tag}", header=",sentence_id,words,labels", between=""), None),
    "a header that says text": (rows("{word};{tag}", header="text;label", between=";\n"), None),
    "titles above the header": (
        rows("{s}, {word}, {tag}", header="sep=,\nOur names,,\n,,\nSentence #, Word, Tag"),
        None,
    ),
    "numbers with a point": (rows("{n}.0\t{word}\t{tag}"), None),
    "a header with an empty last cell": (rows("{s},{word},{tag}", header="Sentence #,Word,Tag,"), None),
    "a tab inside CSV": (rows("{s},{word},{tag}", header='"Sentence\t#",Word,Tag'), None),
    "quoted cells": (rows('"{word}"\t"{tag}"', header='"word"\t"tag"'), None),
    "a repeated header": (rows("{word}\t{tag}", header="WORD\tNER", between="\ufeffWORD\tNER\n"), None),
    "a header that chooses": (rows("{word} {tag} O", header="token ner guess"), None),
    "tab comments": (rows("{word} _ _ {tag}", header="# id 7\tdomain=en"), None),
    "underscores": (rows("{word} {tag}", "B_PER I_PER O B_LOC O"), None),
    "suffixes": (rows("{n} {word} {tag}", "PER_B PER_I - LOC_B -"), None),
    "bare types first": (rows("{tag} {word}", "PER PER O LOC O"), None),
    "bare types under a header": (rows("{word}\t{tag}", "PER PER O LOC O", header="WORD\tTAG"), None),
    "CoNLL-U with tags": (rows("{n}\t{word}\t_\t_\t{pos}\t_\t0\troot\t_\t_\t{tag}"), POS),
    "CoNLL-U Plus": (
        rows("{n}\t{word}\t{tag}\t{pos}", "B-PER I-PER * B-LOC *", "# global.columns = id form x:ne xpos"),
        POS,
    ),
    "words, a tab and tags": (f"{' '.join(WORDS)}\t{BIO}\n" * 3, None),
    "a document's number after the word": (rows("{word}\t2275\t{at}\t{tag}"), None),
    "words ||| tags": (f"{' '.join(WORDS)} ||| {BIO}\n" * 3, None),
    "word|pos|tag": (rows("{word}|{pos}|{tag} ", between="@").replace("\n", "").replace("@", "\n"), POS),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_layout_is_found(saved, warnings, name):
    text, pos = LAYOUTS[name]
    found = [(each.words, each.pos, each.entities) for each in formats.read(saved(text))]
    assert (found, warnings()) == ([(WORDS, pos, ENTITIES)] * 3, [])


def test_a_quotation_mark_can_be_the_first_word(saved):
    assert next(formats.read(saved('"\t"\tO\nAda\tNNP\tB-PER\n'))).words == ['"', "Ada"]


def test_the_layout_is_named_with_the_counts(saved, records, caplog):
    caplog.set_level("INFO", "synie")
    path = saved(rows("{n} {word} {pos} {tag}"))
    records(path)
    assert caplog.messages == [
        f"{path}: read 3 record(s), 15 word(s), 6 entity span(s) as --columns n,word,pos,tag"
    ]


def test_two_layouts_that_fit_are_both_shown(saved, records):
    path = saved(rows("{word} {tag} B-X"))
    with pytest.raises(DataError, match=r":1: this file fits --columns word,tag,_ and --columns word,_,tag"):
        records(path)
    assert [len(records(path, columns=each)[0]["entities"]) for each in ("word,tag,_", "word,_,tag")] == [
        2,
        5,
    ]


def test_any_layout_can_be_named(saved, records):
    path = saved("Ada,2,nsubj,-,B-A0\nleft,0,root,leave.01,B-V\n")
    [sentence] = formats.read(path, hints=formats.Hints(columns="word,head,deprel,sense,roles"))
    assert (sentence.heads, sentence.frames) == ([2, 0], [Frame(1, [Span(0, 1, "A0")], "leave.01")])


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("word,tags", "did you mean 'tag'"),
        ("pos,tag", "no column holds the words"),
        ("word,tag,tag", "tag is there twice"),
        ("word,...,tag", "put it last"),
        ("word,roles", "roles goes with predicate or sense"),
    ],
)
def test_a_wrong_layout_is_refused(saved, records, columns, message):
    with pytest.raises(ConfigError, match=message):
        records(saved("Ada B-PER\n"), columns=columns)


def test_numbers_need_labels(saved, records):
    text = rows("{word}\t{tag}", "1 2 0 3 0")
    assert records(saved(text), labels="O,B-PER,I-PER,B-LOC") == records(saved(rows("{word}\t{tag}")))
    with pytest.raises(DataError, match=r":2: the tag 1 is a number.* --labels"):
        records(saved("word\ttag\n" + text))
    with pytest.raises(DataError, match=r":4: --labels names the numbers 0 to 2, but this is 3"):
        records(saved(text), labels="O,B-PER,I-PER")


def test_tags_without_a_type_give_untyped_entities(saved):
    sentence = next(formats.read(saved(rows("{word}\t{tag}", "B I O B O"))))
    assert sentence.entities == [Span(0, 2, "ENTITY"), Span(3, 4, "ENTITY")]


@pytest.mark.parametrize("text", ["a O\n  O\nb B-X\n", "1\ta\tO\n2\t \tO\n3\tb\tB-X\n", "a,O\n ,O\nb,B-X\n"])
def test_a_word_that_is_a_space_keeps_its_place(saved, text):
    [sentence] = formats.read(saved(text))
    assert (sentence.words, sentence.entities) == (["a", " ", "b"], [Span(2, 3, "X")])


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("1 a O\n2 b O\n3 c O\n5 d B-X\n", ":4: the word numbers have a gap"),
        ("sentence,word,tag\nBy the bank,bank,noun\n", ":1: each row is read as a text"),
        ("a NN B-X B-Y\nb NN O O\n", ": column 3 holds tags too"),
        ("# global.columns = ID FORM MWE\n1\ta\t1:VID\n", ": the column MWE is only carried along"),
        ("1\ta\t_\t_\t_\t_\t0\troot\t_\tname=B-PER\n", ": the MISC column seems to hold roles or entities"),
    ],
)
def test_what_is_doubtful_gets_a_warning(saved, records, warnings, text, warning):
    assert len(records(saved(text))) == 1
    assert f"input{warning}" in warnings()[0]


def test_a_word_has_one_tag(saved, records):
    with pytest.raises(DataError, match=":2: 'B-location,B-group' is several tags in one"):
        records(saved("a O\nb B-location,B-group\n"))


def test_a_tree_cannot_have_gaps(saved, records):
    with pytest.raises(DataError, match=":2: expected word 2, but found '3'"):
        records(saved("1 a _ _ _ _ 0 root _ _\n3 b _ _ _ _ 1 dep _ _\n"))


def test_conll2009_test_files_give_predicates_to_label(saved):
    [sentence] = formats.read(
        saved("1 Ada ada ada N N _ _ 2 2 SBJ SBJ _\n2 left leave leave V V _ _ 0 0 ROOT ROOT Y\n")
    )
    assert (sentence.lemmas, sentence.frames) == (["ada", "leave"], [Frame(1)])


def test_other_columns_are_not_declared_in_the_conllu_that_is_written(fixtures, written):
    assert "global.columns" not in written(
        formats.read(fixtures / "cases/files/global_columns.conllup"), "conllu"
    )


def test_conll2008_without_split_forms_gives_its_unsplit_words(saved):
    lines = ["1 Ada ada NNP _ _ _ _ 2 SBJ _ A0", "2 left leave VBD _ _ _ _ 0 ROOT leave.01 _"]
    [sentence] = formats.read(saved("\n".join(lines).replace(" ", "\t")))
    assert (sentence.words, sentence.pos, sentence.heads) == (["Ada", "left"], ["NNP", "VBD"], [2, 0])
    assert sentence.frames == [Frame(1, [Span(0, 1, "A0")], "leave.01")]
