# %% [markdown]
# # 19 · Capstone: can I beat a real contest?
#
# In the spring of 2000, a data mining contest called the CoIL Challenge set a problem from a Dutch
# insurer. It drew 43 entries. You get the same rows, the same task and the same score, and this
# time nobody leads you. You need lessons 01 to 06, and [lesson 08](08_uncertainty.ipynb) helps.
# Allow an hour or two.
#
# ## The brief
#
# > We sell caravan insurance, and most of our letters end in the bin. Here are 5,822 customers, and
# > whether each holds a caravan policy. Here are 4,000 more, without that column. **Pick the 800
# > of those 4,000 among whom you expect the most policy holders.**
#
# A **hit** is a pick who does hold a policy, and your score is your number of hits. There are 238
# holders to find. The winner found 121.
#
# - Learn from the training rows only. The answers ship with the course, so you are on your honour.
# - Your first submission is your result. Before you make it, write down how many hits you expect.

# %% tags=["parameters"]
SEED = 0

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import imbhelpers as ih

ih.use_course_style()

# %% tags=["collapsed"]
# Set up the contest: its rows, its rivals and its referee. Run this cell; you need not read it.
from dataclasses import dataclass
from functools import cache

from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from imbhelpers.datasets import _DATA

_ROWS, _PICKS, _WINNER = 4000, 800, 121
_TOP = "With a score for each row of X_contest, write: picks = np.argsort(-scores)[:800]"
_contest = pd.read_csv(_DATA / "course" / "caravan.csv.gz")
_contest = _contest[_contest.pop("contest_set") == "test"].reset_index(drop=True)
_holders = frozenset(np.flatnonzero(_contest.pop("target")))
_random_hits = stats.hypergeom(_ROWS, len(_holders), _PICKS)
_submissions = globals().get("_submissions", [])  # running this cell again forgets nothing


def contest_rows():
    """A fresh copy of the contest's rows, without their labels."""
    return _contest.copy()


def _top(scores):
    return np.argsort(-np.asarray(scores), kind="stable")[:_PICKS]


@cache
def _rivals():
    """The picks of two entries that took no thought."""
    X, y = ih.load("caravan")
    numbers = X.select_dtypes("number").columns
    plain = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(X[numbers], y)
    goal = ih.Budget(_PICKS / _ROWS)
    study = ih.compare(X, y, goal=goal, remedies=[], progress=False, random_state=SEED)
    return {
        "plain logistic regression": _top(plain.predict_proba(_contest[numbers])[:, 1]),
        # Its own cut flags about 800 rows, and the contest wants exactly 800.
        "ih.compare": _top(study.fit_best().positive_probability(_contest)),
    }


def _coin_margin(tosses):
    """The gap between heads and tails that fair tosses stay within, at least 95% of the time."""
    return 2 * stats.binom.ppf(0.975, tosses, 0.5) - tosses


def _scoreboard(picks):
    """Each rival's hits, the lead of these picks over it, and the lead that luck could give."""
    found = _holders.intersection(picks)
    rows = {"chance": (_random_hits.mean(), 1.96 * _random_hits.std())}
    for name, theirs in _rivals().items():
        theirs = _holders.intersection(theirs)
        rows[name] = len(theirs), _coin_margin(len(found ^ theirs))
    variance = sum(hits * (1 - hits / len(_holders)) for hits in (len(found), _WINNER))
    rows["the winner in 2000"] = _WINNER, 1.96 * np.sqrt(variance)
    board = pd.DataFrame(rows, index=["hits", "luck"]).T.round({"hits": 1, "luck": 0})
    board.insert(1, "lead", (len(found) - board["hits"]).round(1))
    side = np.where(board["lead"] > 0, "ahead", "behind")
    return board.assign(verdict=np.where(board["lead"].abs() > board["luck"], side, "may be luck"))


def _report(picks):
    formats = {"hits": "{:g}".format, "lead": "{:+g}".format, "luck": "±{:g}".format}
    table = _scoreboard(picks).to_string(formatters=formats, col_space=7)
    return f"{len(_holders.intersection(picks))} hits of {len(_holders)}.\n\n{table}"


def _row_numbers(picks):
    """The picks as a set of row numbers, or a ValueError that says how to mend them."""
    if isinstance(picks, pd.DataFrame):
        raise ValueError(
            f"picks is a frame of shape {picks.shape}. If it holds your chosen rows, give its "
            ".index. If one column holds their row numbers, give that column."
        )
    if isinstance(picks, str | dict) or not np.iterable(picks):
        raise ValueError(f"picks must be a list of row numbers, not {type(picks).__name__}. {_TOP}")
    given = np.array(list(picks), dtype=object).squeeze()  # squeeze unwraps np.where's tuple
    if given.ndim > 1:
        raise ValueError(
            f"picks must be one flat list, but has shape {given.shape}. "
            f"From predict_proba, the scores are [:, 1]. {_TOP}"
        )
    values = pd.Series(given.ravel())
    if values.isna().any():
        raise ValueError(
            f"picks has missing values (NaN): {values.isna().sum():,} of {len(values):,}. "
            "Did pandas line up two tables whose indexes differ?"
        )
    for value in values:
        if not isinstance(value, int | float | np.integer | np.floating | np.bool_):
            raise ValueError(f"picks must hold only numbers, but holds a {type(value).__name__}.")
    values = values.astype(float)
    series = " If the row numbers are this Series' index, give its .index."
    series = series if isinstance(picks, pd.Series) else ""
    if len(values) >= _PICKS and values.isin([0, 1]).all():
        advice = "Use np.flatnonzero(picks)." if len(values) == _ROWS else _TOP
        raise ValueError(
            f"picks is a mask, a yes or no for each of {len(values):,} rows, with "
            f"{values.sum():,.0f} times yes. Give the row numbers of exactly 800. "
            + (advice if values.sum() == _PICKS else _TOP)
        )
    if (fractions := values[values != values.round()]).size:
        raise ValueError(
            f"picks holds {fractions.iloc[0]:g}, which looks like a score or a probability. "
            f"Row numbers are whole.{series} {_TOP}"
        )
    if len(values) != _PICKS:
        raise ValueError(
            f"picks must hold exactly 800 row numbers, but holds {len(values):,}. "
            f"A threshold seldom flags exactly 800, so rank the rows. {_TOP}"
        )
    if (outside := values[~values.between(0, _ROWS - 1)]).size:
        cause = "Did you score the training rows, or keep the index of a joined table?"
        raise ValueError(
            f"Row numbers run from 0 to 3999, but picks holds {outside.iloc[0]:.0f}. "
            + ("Did you count from 1?" if (outside == _ROWS).all() else cause)
            + series
        )
    if values.duplicated().any():
        raise ValueError(
            f"picks repeats row {values[values.duplicated()].iloc[0]:.0f}, and names only "
            f"{values.nunique()} different rows. Each customer can be picked once.{series}"
        )
    if values.max() - values.min() == _PICKS - 1:
        raise ValueError(
            f"picks is simply every number from {values.min():.0f} to {values.max():.0f}. Those "
            "look like positions in a sorted table. Give the rows' index in X_contest: sort "
            "without reset_index, and take .index[:800]."
        )
    return frozenset(values.astype(int))


@dataclass(repr=False)
class _Receipt:
    status: str
    message: str

    def __repr__(self):
        return self.message


def _submit(picks):
    if picks is ...:
        return _Receipt("not attempted", "… Not attempted yet. Nothing was submitted.")
    try:
        picks = _row_numbers(picks)
    except ValueError as error:
        return _Receipt("wrong", f"✗ Not scored, and not counted as a submission.\n{error}")
    report, seen = _report(picks), picks in _submissions
    if not seen:
        _submissions.append(picks)
    number = _submissions.index(picks) + 1
    lines = [f"✓ Submission {number}{' again, so not a new one' if seen else ''}: {report}\n"]
    if len(_holders & picks) < _random_hits.mean():
        lines.append("Fewer than chance: did you take the lowest scores, or the wrong column?")
    if number == 1:
        lines.append("This is the result to report: the contest's labels had no part in it.")
    else:
        lines.append(
            f"Your result is still your first: {len(_holders & _submissions[0])} hits. This one is "
            "worth less, because you\nchose it after seeing a score. Keep the best of several "
            "tries, and you keep its luck too,\nwhich new customers will not repeat. "
            "The luck column does not allow for that."
        )
    return _Receipt("right", "\n".join(lines))


# %% [markdown]
# ## The rows

# %%
X, y = ih.load("caravan")
X_contest = contest_rows()

print(f"training: {len(X):,} rows of {X.shape[1]} columns, {y.sum()} holders ({y.mean():.1%})")
print(f"contest: {len(X_contest):,} rows, numbered {X_contest.index[0]} to {X_contest.index[-1]}")
X[["area_main_type", "area_mean_income", "premium_car", "policies_car"]].head(3)

# %% [markdown]
# | Columns | How many | What they hold |
# |---|---|---|
# | `area_…` | 43 | Facts about the customer's postcode, not the customer. Two are text, and most of the rest are bands. |
# | `premium_…` | 21 | What the customer pays for each other kind of insurance, as a band from 0 to 9. |
# | `policies_…` | 21 | How many policies of that kind the customer holds. |
#
# A *band* is a range of values, numbered from low to high. Nothing is missing. Some rows are
# identical, which is natural with such coarse columns. Here is the scale that you will be judged
# on.

# %% tags=["collapsed"] alt="The hits of 800 random picks form a narrow hill around 48. The winner's 121 lies far to its right, about halfway to the 238 of a perfect list."
# Draw what random picks would score.
possible = np.arange(20, 80)
fig, ax = plt.subplots(figsize=(7.5, 2.8))
ax.bar(possible, _random_hits.pmf(possible), width=1, color=ih.COLORS["baseline"])
ax.vlines([121, 238], 0, 0.068, color=ih.MODEL_COLORS[0], linestyle=["-", ":"])
for hits, name in [(47.6, "random picks"), (121, "the winner"), (238, "every holder")]:
    ax.text(hits, 0.071, f"{name}: {hits}", ha="center")
ax.set(xlim=(0, 270), ylim=(0, 0.085), xlabel="hits among 800 picks", ylabel="probability")
ax.set_title("The winner was far ahead of chance, and still missed half of the holders")
plt.show()

# %% [markdown]
# ## Your turn
#
# The page is yours: add as many cells as you like. When you are stuck, unfold one hint.
#
# <details><summary>Hint 1: what kind of goal is this?</summary>
#
# A budget of 20%, as in [lesson 04](04_threshold_moving.ipynb). Only the ranking matters. You need
# no threshold and no calibration, and `predict` is of no use.
#
# </details>
#
# <details><summary>Hint 2: how do I get a first list?</summary>
#
# Fit any classifier. `X.select_dtypes("number")` leaves out the two text columns. Take
# `scores = model.predict_proba(...)[:, 1]` on the same columns of `X_contest`. Then
# `np.argsort(-scores)[:800]` gives the row numbers of the highest scores. Do not submit yet.
#
# </details>
#
# <details><summary>Hint 3: how do I know if it is good, without submitting?</summary>
#
# Hold the contest on the training rows, by cross-validation: split them into five *folds*, and
# score each fold with a model fitted on the other four. `cross_val_predict`, from
# `sklearn.model_selection`, does that. Give it your model, columns and labels, with
# `method="predict_proba"`, and take `[:, 1]`. Count the holders in the top 20% of those scores.
# Their share of all 348, times 238, is your forecast.
#
# </details>
#
# <details><summary>Hint 4: should I rebalance?</summary>
#
# Try it, with class weights or with a sampler in a pipeline, so that only training rows are
# resampled. But remember what lessons 02 and 03 found: a remedy moves the cut far more than it
# improves the ranking.
#
# </details>
#
# <details><summary>Hint 5: why does my powerful model do no better?</summary>
#
# There are 85 columns and only 348 holders, so a flexible model learns noise. Hold it back, with
# a much smaller `C` in logistic regression, shallower trees (`max_depth`), or fewer columns.
#
# </details>
#
# <details><summary>Hint 6: when do I stop?</summary>
#
# Shuffle the folds again, with `cv=StratifiedKFold(5, shuffle=True)`, and see how far the hits
# move. Once your changes gain less than that, you are tuning noise. If two unlike models tie,
# average their probabilities, and submit.
#
# </details>

# %%
# Your work goes here.

# %% [markdown]
# ### Submit
#
# Set `picks` to 800 row numbers of `X_contest`, in any order, and run the check. Leave the `...`
# until you mean it, since Run All runs the check too. A malformed list costs you nothing, and nor
# does the same list again. The count of submissions lasts until you restart the kernel.

# %% tags=["blank"]
picks = ...

# %% tags=["solution"]
scores = X_contest["premium_car"] + X_contest["premium_fire"]
picks = np.argsort(-scores)[:800]

# %% tags=["mistake"] hint=".index"
picks = X_contest.loc[picks]

# %% tags=["alternative"]
picks = scores.nlargest(800).index

# %% tags=["check"]
# Run this cell to submit your picks. The first time takes some seconds, to fit your rivals.
_submit(globals().get("picks", ...))

# %% [markdown]
# The check sets your hits beside four rivals. `lead` is your hits minus theirs. `luck` is the
# **margin of luck**: between equally good entries, the lead stays within it about 95% of the time.
# "May be luck" does not mean "equal". It means that 238 holders are too few to tell.
#
# | Rival | What it is | Where its margin comes from |
# |---|---|---|
# | chance | The average of 800 random picks | How far a random list strays from that average. |
# | plain logistic regression | The 83 numeric columns, scaled, with no tuning | Paired: only the holders that one list found and the other missed count. |
# | `ih.compare` | The automatic comparison of [lesson 14](14_your_own_data.ipynb). The top 800 of its best model for `ih.Budget(0.2)`, with `remedies=[]` for speed | Paired, likewise. |
# | the winner in 2000 | A naive Bayes model, which adds up each column's evidence separately | We lack its list, so we treat the two as unrelated. Good lists overlap, so this margin errs on the wide side. |
#
# ---
#
# ## Stop here until you have submitted
#
# Everything below gives the game away, and you can enter unspoiled only once.
#
# <div style="height: 70vh"></div>
#
# ---
#
# ## A worked solution
#
# This is one way, not the answer. Every choice in it was made on the training rows, before it was
# first scored on the contest's, and none was changed afterwards.
#
# ### Look first
#
# We load the rows afresh, in case you changed them, and keep the numeric columns.

# %%
train, holds = ih.load("caravan")
train = train.select_dtypes("number")
unlabelled = contest_rows()[train.columns]

# %% tags=["collapsed"] alt="The share of training customers with a caravan policy, by band of car premium and of fire premium. For cars, band 6 stands out at about 11%. For fire, the share peaks at band 4 and falls again. A dotted line marks the overall 6%."
# Draw the share of holders in each band of two premiums.
fig, axes = plt.subplots(1, 2, figsize=(8.5, 3.2), sharey=True)
shares = {}
for ax, column in zip(axes, ["premium_car", "premium_fire"], strict=True):
    bands = holds.groupby(train[column]).agg(["mean", "size"]).query("size >= 100")
    shares[column] = bands["mean"]
    bars = ax.bar(bands.index.astype(str), 100 * bands["mean"], color=ih.COLORS["positive"])
    ax.bar_label(bars, fmt="%.0f%%", padding=2, bbox={"color": "white", "pad": 0})
    ax.axhline(100 * holds.mean(), color=ih.COLORS["baseline"], linestyle=":", label="everyone")
    ax.set(xlabel=f"{column} (bands with 100 customers or more)", ylim=(0, 15))
axes[0].set_ylabel("hold a caravan policy (%)")
axes[0].legend(loc="upper left")
fig.suptitle("The clues are weak, and a higher band is not always better", x=0.01, ha="left")
plt.show()

# %% [markdown]
# Even in the best bands, most customers hold no policy. And as the fire premium grows, the share of
# holders peaks and falls again. A tree can follow that, and a logistic regression on the band's
# number cannot.
#
# ### Rehearse on the training rows
#
# We try two kinds of model, each as it comes and held back. A small `C` **shrinks** a logistic
# regression: it pulls the number that multiplies each column towards zero. XGBoost's "small trees"
# ask only two questions each, where the "deep" ones ask up to six, and they learn in smaller steps.
# Class weights stand in for the remedies. The last candidate is a **blend**, the average of two
# models' probabilities.

# %%
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from xgboost import XGBClassifier

small = dict(n_estimators=60, max_depth=2, learning_rate=0.1)
shrunk = make_pipeline(StandardScaler(), LogisticRegression(C=0.003))
blend = VotingClassifier([("line", shrunk), ("trees", XGBClassifier(**small))], voting="soft")
candidates = {
    "plain logistic": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
    "shrunk logistic": shrunk,
    "deep trees": XGBClassifier(n_estimators=50),
    "small trees": XGBClassifier(**small),
    "small trees, weights": XGBClassifier(**small, scale_pos_weight=16),  # 16 others per holder
    "blend": blend,
}

# %% [markdown]
# The rehearsal copies the contest: score rows that the model has not seen, take the top 20%, and
# count the holders. It uses **cross-validation**: each of five parts, or *folds*, is scored by a
# model fitted on the other four. Identical rows may fall into different folds, as they do between
# the training rows and the contest's. We shuffle the folds twice, to see how much that alone
# matters.


# %%
def top_fifth(scores):
    return np.argsort(-scores, kind="stable")[: len(scores) // 5]


def rehearse(model, shuffle):
    folds = StratifiedKFold(5, shuffle=True, random_state=SEED * 2 + shuffle)
    scores = cross_val_predict(model, train.to_numpy(), holds, cv=folds, method="predict_proba")
    return holds.iloc[top_fifth(scores[:, 1])].sum()


rehearsal = pd.DataFrame(index=list(candidates))
for shuffle in (1, 2):
    rehearsal[f"shuffle {shuffle}"] = [rehearse(model, shuffle) for model in candidates.values()]
rehearsal

# %% tags=["collapsed"] alt="Hits in the rehearsal for six candidates, on two shuffles of the folds. All lie far above chance, at 70. Plain logistic regression and deep trees trail. The blend and the small trees, with or without weights, lie close together at the top."
# Draw the hits of each candidate.
fig, ax = plt.subplots(figsize=(7.5, 3.2))
for (name, hits), marker in zip(rehearsal.items(), "ox", strict=True):
    ax.plot(hits, hits.index, marker, label=name)
ax.axvline(holds.sum() / 5, color=ih.COLORS["baseline"], linestyle=":", label="chance")
ax.set(xlabel="hits in the top 20% of the training rows, of 348 holders", ylim=(5.5, -0.5))
ax.set_title("Small trees beat deep ones; the best few are hard to tell apart")
ax.legend(loc="center left", bbox_to_anchor=(0.1, 0.5))
plt.show()

# %% [markdown]
# Small trees beat deep ones, while shrinking matters less. Class weights change
# little. The best few lie within a handful of hits, and a new shuffle can move a candidate as far,
# so we stop. We take the blend, which does not stake everything on one kind of model.
#
# ### Forecast, then submit once
#
# We expect to find the same share of the holders as in the rehearsal. The margin is that of a 95%
# interval, and allows for two samples: the 348 holders that we rehearsed on, and the 238 that will
# judge us.

# %%
recall = rehearsal.loc["blend"].mean() / holds.sum()
forecast = 238 * recall
margin = 1.96 * 238 * np.sqrt(recall * (1 - recall) * (1 / 348 + 1 / 238))
print(f"forecast: {forecast:.0f} hits, give or take {margin:.0f}")

# %%
blend.fit(train, holds)
worked_picks = top_fifth(blend.predict_proba(unlabelled)[:, 1])

# %% tags=["collapsed"] alt="The worked solution's lead over four rivals, each with its margin of luck. The lead over chance is far beyond its margin. The gaps to plain logistic regression, ih.compare and the winner are small, and their margins reach zero."
# Score the worked solution. This is not one of your submissions.
print(_report(worked_picks))
board = _scoreboard(worked_picks)
leads = board.eval("value = lead\nlow = lead - luck\nhigh = lead + luck")
ax = ih.plot_intervals(leads, reference=0, ax=plt.subplots(figsize=(7.5, 2.6))[1])
ax.set_xlabel("the worked solution's lead in hits, with the margin of luck")
ax.set_title("Far ahead of chance, and too close to the winner to call")
plt.show()

# %% [markdown]
# The blend finds 121 holders. It ties with the winner, and does not beat it. So exact a tie is a
# coincidence: the margins cannot even separate the blend from plain logistic regression.
# `ih.compare` finds a few more, right at the edge of what luck explains. Its hits move with
# `SEED`, which deals its folds.
#
# The result falls short of the forecast, though within its margin. Expect a forecast to lean high
# when the same rehearsal also chose the model. It is tempting to go back now and try for 122. The
# next section shows what that would be worth.
#
# ## How much of the leaderboard was luck?
#
# We lack the 43 real lists, so we stage a contest in which nobody knows more than anybody else.
# All 43 entrants use our blend. Each fits it on a *bootstrap sample*: as many rows as there are
# training rows, drawn from them at random with repeats allowed. So their lists differ, as if by
# arbitrary choices. Such a sample misses about a third of the rows, which costs the average entry a
# few hits.

# %% tags=["collapsed"] alt="A histogram of the hits of 43 entries that share one recipe. They spread over more than ten hits, and the best lies well above their mean. A line marks the real winner's 121, in the upper part of the spread."
# Fit 43 entries with one recipe, and draw their hits.
from sklearn.base import clone

rng = np.random.default_rng(SEED)
_found = []  # for each entry and each holder: was the holder picked?
for rows in rng.integers(len(train), size=(43, len(train))):
    entry = clone(blend).fit(train.to_numpy(float)[rows], holds.to_numpy()[rows])
    entry_picks = top_fifth(entry.predict_proba(unlabelled.to_numpy(float))[:, 1])
    _found.append(np.isin(sorted(_holders), entry_picks))
_found = np.array(_found)
field = _found.sum(axis=1)
print(f"hits: worst {field.min()}, mean {field.mean():.0f}, best {field.max()}")

fig, ax = plt.subplots(figsize=(7.5, 3.2))
ax.bar(*np.unique(field, return_counts=True), color=ih.MODEL_COLORS[1])
ax.axvline(field.mean(), color=ih.COLORS["baseline"], linestyle=":", label="their mean")
ax.axvline(121, color=ih.MODEL_COLORS[0], label="the winner in 2000")
for axis in (ax.xaxis, ax.yaxis):
    axis.get_major_locator().set_params(integer=True)
ax.set(xlabel="hits on the contest's rows", ylabel="entries")
ax.set_title("One recipe, entered 43 times, still gives winners and losers")
ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
plt.show()

# %% [markdown]
# With no difference in skill, the best entry finds over ten holders more than the worst, and some
# reach the real winner's score. Did the best at least end up with a better model? Split the 238
# holders into two halves at random. Let one half pick the best of several entries, and let the
# other half, which had no say, measure its lead again.

# %% tags=["collapsed"] alt="The lead of the best entry over the average entry, against the number of entries tried, from 1 to 43. On the half of the holders that chose it, the lead climbs to several hits. On the other half it stays much closer to zero."
# Choose the best entry on one half of the holders, and score it on the other, 2,000 times.
draws = []
for _ in range(2000):
    shuffled = _found[rng.permutation(43)][:, rng.permutation(238)]
    halves = shuffled.reshape(43, 2, 119).sum(axis=2)
    best_so_far = [halves[:tries, 0].argmax() for tries in range(1, 44)]
    draws.append((halves - halves.mean(axis=0))[best_so_far])
lead = pd.DataFrame(np.mean(draws, axis=0), index=range(1, 44), columns=["chose", "fresh"])
for tries in (2, 43):
    chose, fresh = lead.loc[tries]
    print(f"best of {tries}: leads by {chose:.1f} hits, and by {fresh:.1f} on the other half")

fig, ax = plt.subplots(figsize=(7.5, 3.4))
ax.plot(lead["chose"], label="on the half that chose it")
ax.plot(lead["fresh"], "--", label="on the other half")
ax.axhline(0, color=ih.COLORS["baseline"], linestyle=":", label="the average entry")
ax.set(xlabel="entries tried", ylabel="lead in hits, among 119 holders")
ax.set_title("The best entry's lead shrinks on customers who did not choose it")
ax.legend(loc="center right")
plt.show()

# %% [markdown]
# The more entries we try, the better the best one looks, and its lead shrinks on the other half.
# Part of it may survive, since some samples really give better models. How much is hard to measure
# on so few holders: over ten values of `SEED`, it ran from nothing to a little over half. The part
# that vanishes is the **winner's curse**. It starts at the second try, and it works the same whether
# 43 people submit once or you submit 43 times. So report your first submission.
#
# Our contest shows what luck can do, not what it did in 2000. The real entrants used different
# methods, and some of those were surely better than others. Elkan (2001) credits the win to finding
# the right combinations of columns. But on 238 holders, a few hits cannot put two good entries in
# order, and that goes for yours and the winner's too.
#
# ## Take-aways
#
# - Start from the decision. A budget needs a ranking, and nothing else.
# - Rehearse the real score on the training rows, and make every choice there.
# - With few positives and weak clues, keeping the trees small did more than class weights.
# - Give a gap with its margin of luck, and say how many tries it took.
#
# ## Check yourself
#
# **1. Your first submission found 112 holders, and your ninth 124. What do you tell the insurer?**
#
# <details><summary>Answer</summary>
#
# 112, and that eight more tries followed. The ninth may be better, but the contest's rows helped to
# choose it, so only new rows can say by how much.
#
# </details>
#
# **2. Would calibrating the blend with Platt scaling have changed its hits?**
#
# <details><summary>Answer</summary>
#
# No. One rising curve applied to all the scores keeps their order, and so the same 800. Calibration
# matters once the insurer asks how many letters are worth their postage.
#
# </details>
#
# **3. You lead a friend by 8 hits. You found 10 holders that they missed, and they found 2 that you
# missed. What if those counts were 34 and 26?**
#
# <details><summary>Answer</summary>
#
# If you were equally good, each such holder would be a coin toss. A split as uneven as 10 to 2
# happens 4% of the time, and one like 34 to 26 over a third of the time. The same lead is evidence
# in the first case, and hardly any in the second.
#
# </details>
#
# ## Further reading
#
# - Elkan (2001), *Magical Thinking in Data Mining: Lessons from CoIL Challenge 2000*, KDD. It reads
#   the reports of 29 of the 43 entrants, and finds too little care for significance and overfitting.
#   The two best entries both used naive Bayes.
# - van der Putten and van Someren (2004), *A Bias-Variance Analysis of a Real World Learning Problem:
#   The CoIL Challenge 2000*, Machine Learning. Two of the organisers find that the key error was
#   variance, a model's sensitivity to its training rows, and that heavy tuning often added to it.
# - The data are from Sentient Machine Research. The [table's card](../data/README.md#caravan) has
#   the credit and the licence.
#
# ## Next
#
# That is the course. Take [lesson 14](14_your_own_data.ipynb) to a table of your own.
#
# The collapsed cell below checks this lesson's claims.

# %% tags=["claims"]
# Check this lesson's claims.
assert (len(_contest), len(_holders), holds.sum()) == (4000, 238, 348), "the contest's own split"
assert round(_random_hits.mean(), 1) == 47.6, "random picks find a fifth of the holders"
assert max(share.max() for share in shares.values()) < 0.15, "the clues are weak"
assert shares["premium_fire"].idxmax() == 4, "the fire premium rises and then falls"

rehearsed = rehearsal.mean(axis=1)
assert rehearsed["small trees"] > rehearsed["deep trees"], "small trees beat deep ones"
by_shrinking = rehearsed["shrunk logistic"] - rehearsed["plain logistic"]
assert abs(by_shrinking) < rehearsed["small trees"] - rehearsed["deep trees"], "it matters less"
by_weights = rehearsed["small trees, weights"] - rehearsed["small trees"]
assert abs(by_weights) < 8, "class weights change little"
assert by_weights < rehearsed["small trees"] - rehearsed["deep trees"], "holding back did more"
assert rehearsed.max() - rehearsed["blend"] < 8, "the blend is among the best few"

worked_hits = len(_holders.intersection(worked_picks))
assert board.loc["chance", "verdict"] == "ahead", "far ahead of chance"
assert board.loc["the winner in 2000", "verdict"] == "may be luck", "too close to call"
assert abs(worked_hits - 121) <= 2, "level with the winner; library versions may move a hit or two"
assert board.loc["plain logistic regression", "verdict"] == "may be luck", "not separated"
assert board.loc["ih.compare", "verdict"] == "may be luck", "nor from compare"
assert 0 < forecast - worked_hits < margin, "short of the forecast, within its margin"
assert np.ptp(field) > 10, "one recipe gives winners and losers"
assert field.mean() < worked_hits, "a bootstrap sample costs a few hits"
assert field.max() >= 121, "some reach the real winner's score"
assert lead.loc[43, "chose"] > lead.loc[2, "chose"] > 0.5, "more tries flatter more"
assert lead.loc[43, "fresh"] < lead.loc[43, "chose"] - 2, "the lead shrinks by some hits"
assert round(stats.binomtest(10, 12).pvalue, 2) == 0.04, "10 to 2 is rare"
assert stats.binomtest(34, 60).pvalue > 1 / 3, "34 to 26 is common"
