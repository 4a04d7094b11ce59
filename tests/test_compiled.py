"""A compiled engine and its source must be told apart only by their speed."""

import copy
import os
import pickle
import random
import re
import subprocess
import sys
from dataclasses import asdict, replace
from decimal import Decimal

import pytest

import tieout
from tests.batch.running import EXAMPLES
from tests.conftest import compiled_only
from tieout.evals.generate.corpus import generate

PRINT_GRAPHS = """
import sys, tieout
for result in tieout.iter_check(*sys.argv[1:], reader="keywords"):
    print(ascii(result.to_json()))
    for node in result.outcome.graph if result.outcome else ():
        print(ascii((node, node.kind, node.span, node.rule, node.formula, node.inputs, node.caveat)))
"""
ODD_WORDS = ("", "0", "-0", "7", "19.25", "-1.5", "(3.20)", "$1,234.5", "1e3", "abc", "N/A", "٣٤", "NET")


def python(program, *arguments, compiled, stdin=b""):
    env = os.environ | {"TIEOUT_COMPILE": str(int(compiled))}
    program = f"from tieout.core.compiled import is_compiled\nassert is_compiled() is {compiled}\n{program}"
    return subprocess.check_output([sys.executable, "-c", program, *arguments], env=env, input=stdin)


def with_a_word_changed(text, dice):
    word = dice.choice(list(re.finditer(r"\S+", text)))
    return text[: word.start()] + dice.choice(ODD_WORDS) + text[word.end() :]


@compiled_only
def test_both_give_the_same_rows_and_graphs_for_sound_and_damaged_cases(tmp_path):
    dice = random.Random(0)
    texts = [data.decode() for name, data in generate("grain", count=200).items() if name.endswith(".txt")]
    for number, text in enumerate(texts + [with_a_word_changed(each, dice) for each in texts * 5]):
        (tmp_path / f"{number}.txt").write_text(text, encoding="utf-8")
    paths = (tmp_path, EXAMPLES / "grain", EXAMPLES / "aid")
    ours, plain = (python(PRINT_GRAPHS, *paths, compiled=each).decode() for each in (True, False))
    assert ours.splitlines() == plain.splitlines()
    assert "'status': 'error'" in ours and "'different-rate'" in ours and "internal error" not in ours


@compiled_only
@pytest.mark.parametrize("sender_compiled", [True, False])
def test_a_worker_need_not_be_built_as_its_client_is(sender_compiled):
    send = """
import pickle, sys
from tieout.checking.batch import Batch
sys.stdout.buffer.write(pickle.dumps(next(Batch(sys.argv[1:], "tables").items())))
"""
    work = """
import pickle, sys
from tieout.checking.batch import _check_on_worker
from tieout.reports.rendering import as_json
[rendered] = _check_on_worker("tables", as_json, {}, [pickle.load(sys.stdin.buffer)])
sys.stdout.buffer.write(pickle.dumps(rendered))
"""
    item = python(send, EXAMPLES / "grain" / "GSF-0001.txt", compiled=sender_compiled)
    rendered = pickle.loads(python(work, compiled=not sender_compiled, stdin=item))
    assert '"net_settlement": "28887.25"' in rendered.text and rendered.cases[0].problems


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda result: pickle.loads(pickle.dumps(result))])
def test_results_can_be_copied_and_pickled(duplicate):
    results = tieout.check(EXAMPLES / "grain", EXAMPLES / "aid", reader="keywords")
    assert [duplicate(each).to_json() for each in results] == [each.to_json() for each in results]


def test_a_node_is_a_dataclass_in_any_build():
    [result] = tieout.check(EXAMPLES / "grain" / "GSF-0001.txt", reader="tables")
    price = result.figure("flat_price")
    assert isinstance(price, tieout.Node)
    assert asdict(price)["span"]["line"] == 15
    doubled = replace(price, value=2 * price.value)
    assert (doubled.value, doubled.span, price.value) == (Decimal("23.2464"), price.span, Decimal("11.6232"))
