"""What is said in subtitles, without the cues' numbers and times. pysubs2 reads them."""

import re

from synie.data.formats.base import Source
from synie.data.formats.documents.extraction import Extract, library
from synie.data.paths import ending

_PAUSE_MILLISECONDS = 2000
_WORDS_PER_STOP = 100
# pysubs2 takes WebVTT's notes and the names of its cues for speech.
_NO_SPEECH = re.compile(r"(?<=\n\n)(?:NOTE\b.*\n(?:.+\n)*|(?:(?!-->).)+\n(?=.*-->))")
_INNER_TIME = re.compile(r"<[\d:.]+>")
_NAME = r"[A-Z][A-Z.'’-]+(?: [A-Z.'’-]+){0,2} ?#?\d?:(?!\S)\s*"
_DASH = r"(?:[-–]|>>)\s*"
# Where everything is in capitals, they show no name.
_NEW_SPEAKER, _NAMED_SPEAKER = re.compile(_DASH), re.compile(f"(?:{_DASH})?{_NAME}|{_DASH}")
_SOUND = re.compile(
    r"(?:\[[^][]*\]|\([^a-z()\d]*\)(?=:)|(?:^|(?<=^- )|(?<=[.!?] ))\([^()]*\)):? *", re.MULTILINE
)
_SONG = re.compile(r"♪.*♪")


def read_subtitles(source: Source) -> Extract:
    pysubs2, text = library("pysubs2", source), source.whole_text(exactly=False)
    kind = ending(source.name)[1:]
    cues = pysubs2.SSAFile.from_string(_INNER_TIME.sub("", _NO_SPEECH.sub("", text)), kind).get_text_events()
    if not cues and text.strip():
        raise ValueError("it has no cues")
    said = " ".join(cue.plaintext for cue in cues)
    # A machine's captions have no stops, and repeat each line as it rolls up.
    has_stops = _WORDS_PER_STOP * sum(map(said.count, ".!?")) > len(said.split())
    new_speaker = _NEW_SPEAKER if _SOUND.sub("", said).isupper() else _NAMED_SPEAKER
    parts, last_line, last_end = [], "", 0
    for cue in cues:
        for line in filter(None, map(str.strip, _SOUND.sub("", cue.plaintext).splitlines())):
            speaker = new_speaker.match(line)
            has_paused = cue.start - last_end >= _PAUSE_MILLISECONDS and not line[0].islower()
            is_apart = speaker or has_paused or not has_stops or any(map(_SONG.fullmatch, (line, last_line)))
            if has_stops or line != last_line:
                parts += ["\n\n" if is_apart else " ", line[speaker.end() if speaker else 0 :]]
            last_line, last_end = line, cue.end
    return "".join(parts[1:]), {}
