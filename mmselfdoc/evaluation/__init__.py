"""Registered metrics."""

# First, because importing the models imports this package in turn.
import mmselfdoc.models  # noqa: F401

# isort: split
from mmselfdoc.evaluation.class_metric import ClassMetric
from mmselfdoc.evaluation.clustering import ClusterMetric
from mmselfdoc.evaluation.layout_metric import LayoutMetric

__all__ = ["ClassMetric", "ClusterMetric", "LayoutMetric"]
