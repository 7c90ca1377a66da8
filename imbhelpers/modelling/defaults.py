"""The default models. Each grows more flexible, step by step, until held-out rows object."""

from abc import ABC, abstractmethod
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, log_expit, logit
from sklearn import config_context
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression

_ROUNDS_PER_STEP = 5
_LEVELLING_ROUNDS = 4
_MOST_ROWS_OF_A_TREE = 10_000  # a forest's time and size would otherwise outgrow the other models'
_MOST_FEATURES_OF_A_SPLIT = 32
_FEATURES_FOR_NEWTON = 100  # its steps are fewer, but their cost grows with the square


class LabelledRows(NamedTuple):
    """Encoded rows, their 0/1 labels, and any weights."""

    X: Any
    y: np.ndarray
    weights: np.ndarray | None


class _Steps(ABC):
    """A model that is fitted step by step on `training`, and watched on each of `stops`."""

    most_steps: int
    patience: int  # steps without a lower loss

    def __init__(
        self, training: LabelledRows, stops: list[LabelledRows], names: list[str], seed: int
    ) -> None:
        self.training, self.stops, self.names = training, stops, names
        self.watched = np.vstack([training.X[:0], *(stop.X for stop in stops)])
        self.start(seed)

    @abstractmethod
    def start(self, seed: int) -> None: ...

    @abstractmethod
    def advance(self, step: int) -> None: ...

    @abstractmethod
    def margins(self) -> np.ndarray:
        """For the rows of all the stops at once, since a call costs more than its rows."""

    @abstractmethod
    def model(self, step: int) -> Any: ...


class _LogisticSteps(_Steps):
    """Each step weakens the penalty: C is 0.01, 0.1 and then scikit-learn's 1."""

    most_steps, patience = 3, 1

    def start(self, seed: int) -> None:
        solver = "newton-cholesky" if len(self.names) <= _FEATURES_FOR_NEWTON else "lbfgs"
        self._models = [LogisticRegression(solver=solver, max_iter=1_000, warm_start=True)]

    def advance(self, step: int) -> None:
        model = deepcopy(self._models[-1])
        model.C = 10.0 ** (step - self.most_steps)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            self._models.append(model.fit(*self.training))

    def margins(self) -> np.ndarray:
        return self.watched @ self._models[-1].coef_[0] + self._models[-1].intercept_

    def model(self, step: int) -> Any:
        self._models[step].feature_names_in_ = np.array(self.names, dtype=object)
        return self._models[step]


class _BoostingSteps(_Steps):
    """Each step adds five trees. They start at depth 2, and deepen to 6 if the boosting lasts."""

    most_steps, patience = 60, 3

    def start(self, seed: int) -> None:
        import xgboost

        training, share = self.training, self.training.y.mean()
        settings = {
            "objective": "binary:logistic",
            "learning_rate": 0.15,
            "subsample": 0.6,
            "colsample_bynode": 0.25,
            "reg_lambda": 3,
            "min_child_weight": 0.3,  # it sums p(1 - p), so the default of 1 starves a rare class
            "max_delta_step": 50,  # a first step is about 1 / share, which can diverge
            # A bin holds 1 / max_bin of the rows, and no split can isolate a rarer class.
            "max_bin": int(np.clip(4 / min(share, 1 - share), 64, 16_384)),
            "seed": seed,
        }
        self._training = xgboost.DMatrix(training.X, training.y, weight=training.weights)
        self._watched = xgboost.DMatrix(self.watched)
        self._booster = xgboost.Booster(settings, [self._training, self._watched])

    def advance(self, step: int) -> None:
        if step % 2 and (depth := 2 + step // 2) <= 6:
            self._booster.set_param({"max_depth": depth})
        for tree in range((step - 1) * _ROUNDS_PER_STEP, step * _ROUNDS_PER_STEP):
            self._booster.update(self._training, tree)

    def margins(self) -> np.ndarray:
        return self._booster.predict(self._watched, output_margin=True, validate_features=False)

    def model(self, step: int) -> Any:
        from xgboost import XGBClassifier

        booster, model = self._booster[: step * _ROUNDS_PER_STEP], XGBClassifier()
        booster.feature_names = self.names
        model.load_model(booster.save_raw())
        return model


class _ForestSteps(_Steps):
    """One step: a small forest. Its errors are unlike the others', which is what a blend needs."""

    most_steps, patience = 1, 1

    def start(self, seed: int) -> None:
        self._forest = ExtraTreesClassifier(
            12,
            criterion="entropy",
            min_samples_leaf=2,
            # With the usual square root, few random splits fall on the columns that matter.
            max_features=min((len(self.names) + 1) // 2, _MOST_FEATURES_OF_A_SPLIT),
            n_jobs=1,
            random_state=seed,
        )
        if len(self.training.y) > _MOST_ROWS_OF_A_TREE:
            self._forest.set_params(bootstrap=True, max_samples=_MOST_ROWS_OF_A_TREE)

    def advance(self, step: int) -> None:
        self._forest.fit(*self.training)

    def margins(self) -> np.ndarray:
        return np.zeros(len(self.watched))  # with one step there is nothing to choose

    def model(self, step: int) -> Any:
        self._forest.feature_names_in_ = np.array(self.names, dtype=object)
        return self._forest


DEFAULT_MODELS: dict[str, Any] = {
    "logistic regression": _LogisticSteps,
    "XGBoost": _BoostingSteps,
    "extra trees": _ForestSteps,
}


def grown(steps: _Steps, n_steps: int) -> list[tuple[Any, int]]:
    """For each set of held-out rows, the model with its lowest log loss, and that model's step.

    One run serves all the sets, and no set has any say in another's model. Without any, the one
    model takes `n_steps`.
    """
    stops = steps.stops
    best, ends = [(np.inf, 0)] * len(stops), np.cumsum([len(stop.y) for stop in stops])
    for step in range(1, (steps.most_steps if stops else n_steps) + 1):
        running = [k for k, (_, chosen) in enumerate(best) if step - chosen <= steps.patience]
        if stops and not running:
            break
        steps.advance(step)
        margins = np.split(steps.margins(), ends) if stops else []
        for k in running:
            best[k] = min(best[k], (_loss_at_right_level(margins[k], stops[k]), step))
    chosen = [step for _, step in best] or [n_steps]
    models = {step: steps.model(step) for step in set(chosen)}
    return [(models[step], step) for step in chosen]


def _loss_at_right_level(margins: np.ndarray, rows: LabelledRows) -> float:
    """The log loss once the mean probability is right, since calibration will see to that.

    A remedy inflates every probability. Judged with that error, it would stop at the wrong step.
    """
    weights = np.ones(len(margins)) if rows.weights is None else rows.weights
    weights = weights / weights.sum()
    level = logit(weights @ rows.y)
    for _ in range(_LEVELLING_ROUNDS):
        margins = margins + (level - logit(min(max(weights @ expit(margins), 1e-12), 1 - 1e-12)))
    return float(-weights @ log_expit(margins * (2 * rows.y - 1)))
