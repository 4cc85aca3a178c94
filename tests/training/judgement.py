"""Trains the knowledge base's judgement. Run: python -m tests.training.judgement --help"""

import json
import warnings
from pathlib import Path

import click
import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from storeops.core.settings.knowledge import KnowledgeSettings
from storeops.knowledge import features
from storeops.knowledge.judgement import WEIGHTS, Judgement, standing
from tests.benchmarks.question_sets import sharc, shop, shop_names, xquad
from tests.training.examples import among, examples, only_one_file, without_sections

SETTINGS = KnowledgeSettings()
NETWORKS, UNITS = 4, 6


def training_sets(data):
    """By name, examples with their weights. Of the public sets, only the "dev" parts."""
    passages, rules = [xquad(data, offset, "dev") for offset in (1, 3)], [sharc(data, at, "dev") for at in range(4)]
    sets = {
        "xquad_zh": [(each, 0.5) for own in passages for each in examples(own)],
        "or_sharc": [(each, 0.7) for own in rules for each in examples(own)],
    }
    for at, name in enumerate(shop_names()):
        whole = shop(name)
        others = dict(list((passages if name.endswith("zh") else rules)[0].files.items())[:150])
        # So that a shop's kind of question is seen beside a missing rule, in a large base and in a tiny one.
        changed = (without_sections(whole, at % 3), among(whole, others), only_one_file(whole, at))
        # A wrong quotation costs more than a missed one.
        sets[name] = [(each, 1 if each.case.sections else 1.5) for each in examples(whole)]
        sets[name] += [(each, 0.3) for own in changed for each in examples(own)]
    return sets


def trained(weighted):
    met = [(example, weight) for example, weight in weighted if example.meeting]
    answered = [(example, weight) for example, weight in met if example.right.any()]
    judgement = Judgement(_need(answered), None, None, None)
    judgement = judgement._replace(merit=_merit(judgement, answered))
    return judgement._replace(**_confidence(judgement, met))


def _need(answered):
    rows = np.vstack([features.of_words(each.meeting.words) for each, _ in answered])
    used = np.concatenate([each.meeting.whole[each.right].max(axis=0) >= 0.5 for each, _ in answered])
    weights = [weight**2 for each, weight in answered for _ in each.meeting.words.rows]
    model = LogisticRegression(C=0.5, max_iter=500).fit(rows, used, weights)
    return np.append(model.coef_[0], model.intercept_)


def _merit(judgement, answered):
    """The weights under which a softmax over the recalled chunks gives most to the right ones."""
    own = [np.column_stack(list(judgement.of_chunks(each.meeting).values())) for each, _ in answered]
    rows = np.array([np.pad(each, ((0, SETTINGS.recall - len(each)), (0, 0))) for each in own])
    right = np.array([np.pad(each.right, (0, SETTINGS.recall - len(each.right))) for each, _ in answered])
    absent, weights = ~rows.any(axis=2), np.array([weight for _, weight in answered])

    def loss(merit):
        chances = softmax(rows @ merit - 1e9 * absent, axis=1)
        of_right = (chances * right).sum(axis=1)
        slopes = (chances - chances * right / of_right[:, None]) * weights[:, None]
        return merit @ merit / 2 - weights @ np.log(of_right), merit + np.einsum("qc,qcf->f", slopes, rows)

    return minimize(loss, np.zeros(rows.shape[2]), jac=True, method="L-BFGS-B").x


def _confidence(judgement, met):
    """Several small networks side by side, which is one wide network, and steadier than any of them."""
    merits, rows = zip(*(judgement.of_answer(each.meeting) for each, _ in met), strict=True)
    right = [_is_quoted(each, standing(own)) for (each, _), own in zip(met, merits, strict=True)]
    mean, spread = np.mean(rows, axis=0), np.std(rows, axis=0) + 1e-6
    networks = [
        MLPClassifier((UNITS,), activation="tanh", solver="lbfgs", alpha=10, max_iter=120, random_state=seed)
        for seed in range(NETWORKS)
    ]
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        for network in networks:
            network.fit((rows - mean) / spread, right, [weight for _, weight in met])
    hidden = np.hstack([each.coefs_[0] for each in networks]) / spread[:, None]
    constants = np.concatenate([each.intercepts_[0] for each in networks]) - mean @ hidden
    output = np.append([each.coefs_[1] for each in networks], sum(each.intercepts_[1] for each in networks))
    return {"hidden": np.vstack([hidden, constants]), "output": output / NETWORKS}


def _is_quoted(example, standings):
    best = np.argsort(-standings)[: SETTINGS.max_passages]
    return bool(example.right[best[standings[best] >= SETTINGS.min_share_of_best]].any())


def outcomes(judgement, weighted):
    """For each example: whether it is covered, whether its answer is among the best, and the confidence."""
    for each, _ in weighted:
        standings, confidence = judgement.weigh(each.meeting) if each.meeting else (None, 0)
        yield bool(each.case.sections), each.meeting is not None and _is_quoted(each, standings), confidence


def carried_over(sets):
    """Each set's outcomes under a judgement that was trained without it."""
    names = shop_names()
    for left_out in (["xquad_zh"], ["or_sharc"], *(names[at::3] for at in range(3))):
        judgement = trained([each for name, own in sets.items() if name not in left_out for each in own])
        for name in left_out:
            yield name, list(outcomes(judgement, [each for each in sets[name] if name not in names or each[1] >= 1]))


@click.command()
@click.argument("data", type=Path)
@click.option("--check", is_flag=True, help="Write nothing. Train without each set in turn, and report on it.")
def main(data, check):
    """DATA is the folder that holds retrieval/xquad_zh and retrieval/or_sharc."""
    sets = training_sets(data)
    if check:
        report(dict(carried_over(sets)))
    else:
        save(trained([each for own in sets.values() for each in own]))


def save(judgement):
    weights = {name: values.round(5).tolist() for name, values in judgement._asdict().items()}
    WEIGHTS.write_text(json.dumps(weights) + "\n", "utf-8")


def report(results):
    results["all shops"] = [each for name in shop_names() for each in results[name]]
    for name, own in results.items():
        covered, right, confidence = map(np.array, zip(*own, strict=True))
        sure = confidence >= SETTINGS.min_confidence
        click.echo(f"{name:16} found {(right & sure)[covered].mean():6.1%}  silent {(~sure)[~covered].mean():6.1%}")
    for fifth in range(5):
        within = np.minimum(confidence * 5 // 1, 4) == fifth
        click.echo(f"shops, confidence from {fifth / 5}: {right[within].mean():4.0%} right of {within.sum()}")


if __name__ == "__main__":
    main()
