from tango.common import Registrable

from synie.graphs import GraphBuilder

CODE = """
from synie.graphs import GraphBuilder
from synie.graphs.trivial import SequentialGraph

@GraphBuilder.register("my_chain")
class Chain(SequentialGraph): ...
"""


def test_an_export_its_card_and_its_error_name_the_plug_in(cli, quick, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_chains.py").write_text(CODE)
    flag = ("--include-package", "my_chains")
    cli(*quick("ner_late_gold", "run", "dataset_reader.graph.type=my_chain"), *flag)
    exported = cli("export", "run", "shared", *flag)
    del Registrable._registry[GraphBuilder]["my_chain"]
    assert (
        "plug-in my_chains" in exported.out and " ".join(flag) in (tmp_path / "shared/README.md").read_text()
    )
    assert f"trained with {' '.join(flag)}" in cli("export", "shared", "again").err
