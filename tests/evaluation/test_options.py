"""goal=, by= and prevalence=, and the calibration summary."""

import inspect
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

import imbhelpers as ih
from imbhelpers.evaluation import calibration
from imbhelpers.evaluation.bootstrap import Bootstrap
from imbhelpers.evaluation.sample import ScoredRows
from tests.evaluation.cases import values

_, Y, P = (part.to_numpy() for part in ih.simulate(600, prevalence=0.15, random_state=0))
RNG = np.random.default_rng(1)
NOISY = (P + RNG.random(600)) / 2
AMOUNT = RNG.lognormal(3, 1, 600)
WEIGHTS = np.arange(600) % 4
SITE = RNG.choice(["north", "south"], 600)
COSTS = ih.Costs(AMOUNT, 5)


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("threshold", [None, 0.2, COSTS.threshold], ids=["none", "one", "each"])
def test_cost_is_the_mean_price_of_the_errors(threshold, weights):
    flagged = np.greater_equal(P, COSTS.threshold if threshold is None else threshold)
    table = ih.evaluate(Y, P, threshold=threshold, goal=COSTS, sample_weight=weights)
    paid = np.where(Y, AMOUNT * ~flagged, 5 * flagged)
    value, low, high, baseline = table.loc["cost"]
    assert low < value == pytest.approx(np.average(paid, weights=weights))
    assert high > value
    constant = (np.average(rule, weights=weights) for rule in (Y * AMOUNT, (1 - Y) * 5))
    assert baseline == pytest.approx(min(constant))
    share = table.loc["share_flagged", "value"]
    assert share == pytest.approx(np.average(flagged, weights=weights))


def test_a_goal_adds_its_rows_and_changes_no_other():
    plain = ih.evaluate(Y, P, threshold=0.2)
    assert_frame_equal(ih.evaluate(Y, P, threshold=0.2, goal=COSTS).iloc[2:], plain)
    assert_frame_equal(ih.evaluate(Y, P, threshold=0.2, goal="mcc").drop("share_flagged"), plain)


def test_a_budget_flags_each_models_top_rows():
    assert values(Y, P, goal=ih.Budget(0.1))["share_flagged"] == 0.1
    assert ih.difference(Y, P, NOISY, goal=ih.Budget(0.1)).loc["share_flagged", "value"] == 0


def test_a_difference_in_cost_is_paired():
    gap = ih.difference(Y, P, NOISY, goal=COSTS).loc["cost"]
    each = [values(Y, p, goal=COSTS)["cost"] for p in (P, NOISY)]
    assert gap["value"] == pytest.approx(each[0] - each[1])
    assert gap["high"] < 0
    assert not ih.difference(Y, P, P, goal=COSTS).loc["cost"].any()


def test_each_subgroup_gets_the_table_of_its_own_rows():
    table = ih.evaluate(Y, P, goal=COSTS, by=pd.Series(SITE, name="site"), sample_weight=WEIGHTS)
    assert table.index.names == ["site", "metric"]
    rows = SITE == "south"
    alone = ih.evaluate(
        Y[rows], P[rows], goal=ih.Costs(AMOUNT[rows], 5), sample_weight=WEIGHTS[rows]
    )
    assert_frame_equal(table.loc["south"], alone)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["a", "b", None, 3]), min_size=1, max_size=9))
def test_subgroups_add_up_to_the_whole(pattern):
    by = pd.Series(pattern * 600, dtype=object)[:600]
    costs = ih.evaluate(Y, P, goal=COSTS, by=by, confidence=None).xs("cost", level="metric")
    sizes = [(by.fillna("(missing)") == label).sum() for label in costs.index]
    assert sum(sizes) == 600
    mean = np.average(costs["value"], weights=sizes)
    assert mean == pytest.approx(values(Y, P, goal=COSTS)["cost"])


def test_subgroups_that_are_tiny_or_of_one_class():
    by = np.where(Y, "ill", "well")
    by[0] = "one"
    table = ih.evaluate(Y, P, threshold=0.2, goal=COSTS, by=by)
    assert table.loc[("well", "recall"), ["value", "low", "high"]].isna().all()
    assert table.loc[("one", "cost"), "high"] > table.loc[("one", "cost"), "value"]
    grouped = ih.difference(Y, P, NOISY, by=by, groups=np.arange(600) // 3)
    assert grouped.loc["one", "low"].isna().all()
    assert grouped.loc[("well", "brier")].notna().all()


def test_subgroups_keep_a_categorys_order_and_share_one_reweighting():
    by = pd.Categorical(SITE, ["unused", "south", "north"])
    table = ih.evaluate(Y, P, by=by, prevalence=0.01, confidence=None)
    rates = table["baseline"].xs("average_precision", level="metric")
    assert list(rates.index) == ["south", "north"]
    assert rates.min() < 0.01 < rates.max()


def with_parameter(name):
    functions = (getattr(ih, public) for public in ih.__all__)
    return [
        f
        for f in functions
        if inspect.isfunction(f) and {"y", name} <= set(inspect.signature(f).parameters)
        if f.__module__.split(".")[1] in ("evaluation", "plots")
    ]


def numbers_in(result):
    if hasattr(result, "lines"):
        drawn = [line.get_ydata() for line in result.lines]
        drawn += [p.get_data().values for p in result.patches]
        drawn += [[float(t.get_text().split()[0].replace(",", ""))] for t in result.texts]
        return np.concatenate(drawn)
    if isinstance(result, pd.DataFrame | pd.Series):
        return result.to_numpy()
    return np.hstack(list(vars(result).values()))


@pytest.mark.parametrize("function", with_parameter("sample_weight"), ids=lambda f: f.__name__)
def test_a_prevalence_is_the_same_as_weighting_the_negatives(function):
    more = {"difference": [NOISY], "best_threshold": ["mcc"]}.get(function.__name__, [])
    wanted = inspect.signature(function).parameters
    options = {"threshold": 0.2} if "threshold" in wanted else {}
    options |= {"confidence": None} if {"groups", "confidence"} <= set(wanted) else {}
    weights = np.where(Y, 1, Y.sum() * 99 / (1 - Y).sum())
    found = function(Y, P, *more, prevalence=0.01, **options)
    expected = function(Y, P, *more, sample_weight=weights, **options)
    assert_allclose(numbers_in(found), numbers_in(expected), atol=1e-7)


@pytest.mark.parametrize("groups", [None, np.arange(600) // 2])
def test_a_stated_prevalence_is_not_in_doubt(groups):
    table = ih.evaluate(Y, P, threshold=0, goal=ih.Costs(9), prevalence=0.01, groups=groups)
    assert_allclose(table.loc["precision"], 0.01, rtol=0.06)
    constant = ih.evaluate(Y, np.full(600, 0.01), prevalence=0.01, groups=groups)
    assert_allclose(constant.loc["brier"], 0.0099)


def test_the_calibration_summary_agrees_with_logistic_regression():
    found = ih.calibration_summary(Y, NOISY, sample_weight=WEIGHTS)
    ratio, intercept, slope = found["value"]
    fit = LogisticRegression(C=np.inf, tol=1e-9).fit(logit(NOISY)[:, None], Y, WEIGHTS)
    assert slope == pytest.approx(fit.coef_.item(), rel=1e-4)
    assert ratio == pytest.approx((WEIGHTS @ Y) / (WEIGHTS @ NOISY))
    assert WEIGHTS @ expit(logit(NOISY) + intercept) == pytest.approx(WEIGHTS @ Y)
    assert (found["low"] < found["value"]).all()
    assert found.loc["observed_over_expected", "high"] < 1


@pytest.mark.parametrize(
    ("y", "p", "undefined"),
    [
        (Y, Y, ["slope"]),
        (Y, np.full(600, 0.1), ["slope"]),
        (0 * Y, P, ["intercept", "slope"]),
        (Y, P.round(1).astype(np.float32), []),
        (Y, 0 * P, ["observed_over_expected", "slope"]),
    ],
)
def test_the_calibration_summary_at_the_edges(y, p, undefined):
    table = ih.calibration_summary(y, p)
    assert list(table.index[table["value"].isna()]) == undefined


def test_a_line_through_separable_rows_stops_once_the_loss_is_gone(monkeypatch):
    calls, log_expit = [], calibration.log_expit
    monkeypatch.setattr(calibration, "log_expit", lambda x: calls.append(1) or log_expit(x))
    design = np.array([[-3.0, -1, 1, 2], [1, 1, 1, 1]])
    line = calibration.fit_line(design, np.array([0.0, 0, 1, 1]), np.ones(4), 0)
    assert_allclose(expit(line @ design), [0, 0, 1, 1], atol=1e-10)
    assert len(calls) < 50


def audit(seed):
    """Every flagged row, and 2% of the others."""
    rng = np.random.default_rng([seed, 1])
    _, y, p = (part.to_numpy() for part in ih.simulate(2_000, prevalence=0.04, random_state=seed))
    return y, p, np.where(p >= 0.05, 1, 50 * (rng.random(2_000) < 0.02))


def test_an_audit_that_saw_no_miss_does_not_rule_misses_out():
    y, p, weights = next(a for a in map(audit, range(20)) if a[2][a[0] == 1].max() == 1)
    table = ih.evaluate(y, p, threshold=0.05, sample_weight=weights)
    assert table.loc["recall", "low"] < (p >= 0.05)[y == 1].mean()
    precision = ih.evaluate(y, p, threshold=0.05).loc["precision"]
    assert_allclose(table.loc["precision"][:3], precision[:3], atol=0.005)
    lowest_bin = ih.reliability_table(y, p, sample_weight=weights).iloc[0]
    none_in_so_many = 1 - 0.025 ** (1 / lowest_bin["rows"])  # Clopper-Pearson, for equal weights
    assert lowest_bin["high"] == pytest.approx(none_in_so_many, rel=0.15)
    with pytest.raises(ValueError, match="equal weights"):
        ih.best_threshold(y, p, ih.MinRecall(0.9), sample_weight=weights)


def test_an_audit_of_one_model_may_have_missed_what_a_rival_catches_alone():
    y, p, weights = audit(0)
    stricter = np.where(weights == 1, p - 0.01, 0)
    gap = ih.difference(y, p, stricter, threshold=0.05, sample_weight=weights).loc["recall"]
    assert gap["low"] < -0.2
    assert gap["value"] >= 0


@pytest.mark.parametrize("n_groups", [3, 4, 8])
def test_few_large_groups_that_mean_nothing_get_a_light_prior(n_groups):
    sample = ScoredRows.checked(Y, P, groups=np.arange(600) % n_groups)
    draws = Bootstrap(0.95, 0).for_decisions(sample, AMOUNT)
    counts = draws.counts(P >= 0.3)
    assert draws.tail < 0.025
    assert draws.weights.shape == (len(counts.tp), n_groups)
    assert counts.positives.mean() < 1.1 * Y.sum()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"goal": "mcc"}, "needs threshold=.*best_threshold"),
        ({"goal": ih.MinRecall(0.9)}, "needs threshold="),
        ({"goal": ih.Costs("Amount")}, r"X\['Amount'\]"),
        ({"goal": ih.Costs(AMOUNT[:9])}, "miss has 9"),
        ({"threshold": AMOUNT[:9]}, "threshold has 9"),
        ({"by": SITE[:9]}, "by has 9"),
        ({"groups": SITE}, "at least 5 groups.*by="),
        ({"prevalence": 2}, "prevalence must lie"),
    ],
)
def test_errors(options, message):
    with pytest.raises(ValueError, match=message):
        ih.evaluate(Y, P, **options)


def test_the_manuals_examples_run_and_show_what_it_says():
    page = Path(__file__).parents[2] / "docs" / "evaluating.md"
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)), names)
    y, p = names["y"], names["p"]
    assert ih.difference(y, p, p / 10, goal=names["goal"]).loc["cost", "high"] < 0
    assert -1 < names["search"].best_score_ < 0
