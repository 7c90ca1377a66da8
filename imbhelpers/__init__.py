"""A small toolbox for classification when one class is rare.

A model ranks, calibration turns ranks into probabilities, and a stated goal turns probabilities
into decisions.
"""

import lazy_loader

__version__ = "0.2.1"

# The public names are listed in __init__.pyi. Each loads on first use, so that evaluating a model
# does not wait for scikit-learn, XGBoost or matplotlib.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
