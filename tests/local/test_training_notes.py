import re

from training.corpus import read_blind, read_templates


def words(template):
    return template.procedure, template.under_ticket, *re.findall(r"\w+", " ".join(template.notes).lower())


def test_no_thread_that_measures_the_model_also_trains_it():
    trained = set(map(words, read_templates(held_out=False)))
    measuring = [*read_templates(held_out=True), *read_blind()]
    assert len(trained) > 4000 and len(measuring) > 2000
    assert [each.line for each in measuring if words(each) in trained] == []
