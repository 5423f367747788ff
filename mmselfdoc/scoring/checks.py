"""Whether labels can score a model."""

from collections.abc import Sequence

from mmselfdoc.core.errors import UserError
from mmselfdoc.core.log import log
from mmselfdoc.formats import LabelSet, check_labels, match_classes


def check_scoring_labels(labels: LabelSet, is_split: bool = False) -> None:
    """Every page must be readable, and none should be one that a model was trained on."""
    report = check_labels(labels)
    report.raise_on_error()
    for warning in report.warnings:
        if warning.kind == "several_splits" and not is_split:
            raise UserError(f"Cannot score {warning}.")


def name_unmatched_classes(classes: Sequence[str], labels: LabelSet) -> dict[str, list[str]]:
    only_model, only_labels = map(list, match_classes(classes, labels.classes))
    if len(only_model) == len(classes):
        raise nothing_in_common(classes, labels.classes)
    if only_model:
        log.warning(f"Not scored, as the labels lack them: {', '.join(only_model)}")
    if only_labels:
        log.warning(f"Not scored, as the model lacks them: {', '.join(only_labels)}")
    return {"only_in_model": only_model, "only_in_labels": only_labels}


def nothing_in_common(classes: Sequence[str], labelled: Sequence[str]) -> UserError:
    return UserError(
        f"The model's classes ({', '.join(classes)}) and those of the labels "
        f"({', '.join(labelled)}) have no name in common."
    )
