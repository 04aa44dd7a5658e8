"""Two real processes on the CPU, against one."""

import json
import re
import shutil
import socket
import time

import pytest
import torch

import synie
from tests.building import approximately, read_jsonl
from tests.processes import python, started


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def launcher(name):
    if name == "torchrun":
        flags = ["torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", "--master-port"]
    else:
        flags = ["accelerate.commands.launch", "--multi_gpu", "--num_processes=2", "--main_process_port"]
    return ["-m", *flags, free_port(), "-m", "synie"]


def in_two_processes(*arguments):
    """With the variables that a launcher sets. A real one starts two fresh Pythons, which is slow."""
    shared = {"WORLD_SIZE": 2, "LOCAL_WORLD_SIZE": 2, "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": free_port()}
    first, second = (started(*arguments, env=shared | {"RANK": rank, "LOCAL_RANK": rank}) for rank in (0, 1))
    with first as main, second as other:
        outcomes = [main.finish(), other.finish()]
    assert [outcome.status for outcome in outcomes] == [0, 0], outcomes
    return "".join(outcome.out for outcome in outcomes), "".join(outcome.err for outcome in outcomes)


@pytest.fixture(scope="module")
def arguments(quick, tiny, tmp_path_factory):
    """With no dropout, and with updates that follow the size of the gradient and not just its sign."""
    steady = shutil.copytree(tiny(), tmp_path_factory.mktemp("steady") / "bert")
    config = json.loads((steady / "config.json").read_text())
    config.update(hidden_dropout_prob=0, attention_probs_dropout_prob=0)
    (steady / "config.json").write_text(json.dumps(config))
    settings = ("model.dropout=0", "trainer.adam_epsilon=1", "trainer.max_gradient_norm=null")
    return lambda folder, *more: [
        *quick("srl_fast", folder, *settings, "trainer.micro_batches=2", "trainer.epochs=2", *more),
        f"--var=transformer={steady}",
    ]


def test_two_processes_train_as_one_with_twice_the_batch(cli, arguments, tmp_path):
    one, two = tmp_path / "one", tmp_path / "two"
    assert cli(*arguments(one, "trainer.batch_size=10")).status == 0
    out, err = in_two_processes("-m", "synie", *arguments(two, "trainer.batch_size=5"))

    weights = [synie.load(folder).model.state_dict() for folder in (one, two)]
    torch.testing.assert_close(*weights, atol=1e-6, rtol=1e-5)
    scores = [json.loads((folder / "metrics.json").read_text()) for folder in (one, two)]
    assert scores[0]["training"]["instances"] % 10 == 1, "in an epoch's last update a process has no rows"
    for own in scores:
        del own["training"]["seconds"]
    assert scores[1] == approximately(scores[0])
    assert sorted(path.name for path in one.iterdir()) == sorted(path.name for path in two.iterdir())
    assert out.count("The model, its scores") == err.count("parameters:") == 1


def test_a_stopped_run_of_two_processes_goes_on_only_as_two(cli, quick, tmp_path):
    train = quick("ner_baseline", tmp_path, "trainer.epochs=30", "trainer.checkpoint_seconds=0")
    with started(*launcher("torchrun"), *train) as run:
        while run.is_alive() and not (tmp_path / "checkpoint.safetensors").exists():
            time.sleep(0.01)
        run.terminate()
        [step] = set(re.findall(r"saved after step (\d+)", run.finish().err))
    assert "had 2 processes and now has 1" in cli(*train, "--recover").err
    assert f"going on after step {step}\n" in python(*launcher("accelerate"), *train, "--recover").err
    assert json.loads((tmp_path / "metrics.json").read_text())["training"]["steps"] == 30


def test_sharded_prediction_keeps_the_order_and_the_errors(cli, trained, sample, tmp_path):
    lines = (sample / "dev.jsonl").read_text(encoding="utf-8").splitlines(True)[:10]
    (tmp_path / "in.jsonl").write_text("".join([*lines[:5], "{\n", *lines[5:]]), encoding="utf-8")
    predict = ("predict", trained("srl_fast"), tmp_path / "in.jsonl", "--on-error", "keep")
    alone = read_jsonl(cli(*predict).out)
    assert len(alone) == 11 and "error" in alone[5]
    assert read_jsonl(in_two_processes("-m", "synie", *predict)[0]) == approximately(alone)


@pytest.mark.parametrize("command", [("study", "does_syntax_help"), ("predict", "RUN")])
def test_what_cannot_be_shared_is_refused(cli, trained, monkeypatch, command):
    command = [trained("srl_fast") if word == "RUN" else word for word in command]
    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setenv("MASTER_ADDR", "127.0.0.1")
    assert "does not run under torchrun" in cli(*command).err


def test_machines_with_caches_of_their_own_train_one_parser(quick, tmp_path):
    node = (
        "import os, sys\nfrom synie.commands import main\nfrom synie.training import run_data\n"
        f"os.environ['SYNIE_CACHE'] = {str(tmp_path / 'cache')!r} + os.environ['RANK']\n"
        "if os.environ['RANK'] != '0':\n    run_data.train_parser = None\n"
        "sys.exit(main(sys.argv[1:]))\n"
    )
    in_two_processes("-c", node, *quick("srl_late_indomain", tmp_path / "run"))
    first, second = (path.read_bytes() for path in tmp_path.glob("cache*/parsers/*.tar.gz"))
    assert first == second
