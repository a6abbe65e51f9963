"""Metrics of every domain of torchmetrics, over three batches, and its wrappers."""

import copy
import functools
import os
import pickle
import traceback

import torch
import torchmetrics as tm
from torchmetrics import (
    audio,
    classification,
    clustering,
    detection,
    image,
    nominal,
    regression,
    retrieval,
    segmentation,
    text,
    wrappers,
)

CLASSIFYING = """
    Accuracy AUROC AveragePrecision CalibrationError CohenKappa ConfusionMatrix ExactMatch F1Score HammingDistance
    HingeLoss JaccardIndex MatthewsCorrCoef Precision PrecisionRecallCurve Recall ROC Specificity StatScores EER
    CoverageError RankingAveragePrecision RankingLoss
"""
REGRESSING = """
    ConcordanceCorrCoef ExplainedVariance KendallRankCorrCoef LogCoshError MeanAbsoluteError MeanAbsolutePercentageError
    MeanSquaredError MeanSquaredLogError NormalizedRootMeanSquaredError PearsonCorrCoef R2Score RelativeSquaredError
    SpearmanCorrCoef SymmetricMeanAbsolutePercentageError TweedieDevianceScore
"""
RETRIEVING = "MAP MRR NormalizedDCG Precision Recall HitRate FallOut RPrecision AUROC PrecisionRecallCurve"
OF_IMAGES = """
    StructuralSimilarityIndexMeasure UniversalImageQualityIndex SpectralAngleMapper VisualInformationFidelity
    ErrorRelativeGlobalDimensionlessSynthesis RelativeAverageSpectralError SpatialCorrelationCoefficient
    RootMeanSquaredErrorUsingSlidingWindow SpectralDistortionIndex
"""
OF_CLUSTERS = "AdjustedRandScore AdjustedMutualInfoScore FowlkesMallowsIndex NormalizedMutualInfoScore VMeasureScore"
OF_WORDS = "WordErrorRate CharErrorRate MatchErrorRate WordInfoLost EditDistance"
OF_TRANSLATIONS = "BLEUScore SacreBLEUScore CHRFScore TranslationEditRate"
SAID, MEANT = ["the cat sat on the mat", "it is a dog"], ["the cat sat on a mat", "there is a dog"]


def floats(*shape):
    return lambda: (torch.rand(shape) + 0.1, torch.rand(shape) + 0.1)


def classes():
    return torch.randn(20, 4), torch.randint(4, (20,))


def labels(*shape):
    return lambda: (torch.randint(4, shape or (40,)), torch.randint(4, shape or (40,)))


def flags(*shape):
    return lambda: (torch.rand(shape), torch.randint(2, shape))


def boxes():
    found = torch.rand(2, 3, 2) * 9
    found = torch.cat([found, found + 9], -1)
    kinds = torch.tensor([0, 1, 1])
    return [{"boxes": found[0], "scores": torch.rand(3), "labels": kinds}], [{"boxes": found[1], "labels": kinds}]


def measured(make, batch):
    metric = make()
    seen = [metric(*batch()), metric(*batch())]
    metric = pickle.loads(pickle.dumps(copy.deepcopy(metric)))
    metric.update(*batch())
    seen.append(metric.compute())
    metric.reset()
    return seen


def collection():
    metrics = [classification.MulticlassPrecision(4), classification.MulticlassRecall(4, average=None)]
    return tm.MetricCollection([*metrics, classification.MulticlassAUROC(4, thresholds=5)], prefix="val_")


def differentiated():
    pictures = torch.rand(1, 1, 16, 16, requires_grad=True)
    image.StructuralSimilarityIndexMeasure(data_range=1.0)(pictures, torch.rand(1, 1, 16, 16)).backward()
    return pictures.grad


def saved():
    metric, other = tm.MeanMetric().set_dtype(torch.float64), tm.MeanMetric()
    metric.persistent(True)
    metric.update(torch.tensor([1.0, float("nan"), 4.0]), weight=2)
    other.load_state_dict(metric.state_dict())
    return other.compute(), str(metric.device), metric.state_dict()


def made(module, names, batch, *arguments, prefix="", **options):
    kinds = {prefix + name: getattr(module, prefix + name, None) for name in names.split()}
    return {name: (functools.partial(kind, *arguments, **options), batch) for name, kind in kinds.items() if kind}


METRICS = {
    **made(classification, CLASSIFYING, flags(20), prefix="Binary"),
    **made(classification, CLASSIFYING, classes, 4, prefix="Multiclass"),
    **made(classification, CLASSIFYING, flags(20, 3), 3, prefix="Multilabel"),
    **made(regression, REGRESSING, floats(20)),
    **made(regression, "CosineSimilarity KLDivergence JensenShannonDivergence", floats(5, 4)),
    **made(retrieval, RETRIEVING, lambda: (*flags(20)(), torch.arange(20) % 3), prefix="Retrieval"),
    **made(image, OF_IMAGES, floats(2, 3, 44, 44)),
    **made(image, "PeakSignalNoiseRatio", floats(2, 3, 8, 8), 1.0),
    **made(image, "MultiScaleStructuralSimilarityIndexMeasure", floats(1, 1, 48, 48), betas=(0.5, 0.5)),
    **made(clustering, OF_CLUSTERS, labels()),
    **made(clustering, "CalinskiHarabaszScore DaviesBouldinScore DunnIndex", classes),
    **made(nominal, "CramersV TheilsU TschuprowsT", labels(), 4, nan_strategy="drop"),
    **made(segmentation, "DiceScore MeanIoU GeneralizedDiceScore", labels(2, 6, 6), 4, input_format="index"),
    **made(audio, "SignalNoiseRatio ScaleInvariantSignalDistortionRatio SignalDistortionRatio", floats(2, 900)),
    **made(detection, "IntersectionOverUnion CompleteIntersectionOverUnion MeanAveragePrecision", boxes),
    **made(text, OF_WORDS, lambda: (SAID, MEANT)),
    **made(text, OF_TRANSLATIONS, lambda: (SAID, [[line] for line in MEANT])),
    **made(text, "Perplexity", lambda: (torch.randn(2, 5, 4), torch.randint(4, (2, 5))), 0),
    **made(tm, "MeanMetric SumMetric MaxMetric MinMetric CatMetric RunningMean", lambda: (torch.rand(3),)),
    "top_k": (lambda: tm.Accuracy("multiclass", num_classes=4, top_k=2, ignore_index=0, average="weighted"), classes),
    "collection": (collection, classes),
    "composed": (lambda: (tm.MeanSquaredError() + tm.MeanAbsoluteError()) / 2, floats(9)),
    "bootstrapped": (lambda: wrappers.BootStrapper(tm.MeanSquaredError(), 3), floats(20)),
    "classwise": (lambda: wrappers.ClasswiseWrapper(classification.MulticlassF1Score(4, average=None)), classes),
    "extremes": (lambda: wrappers.MinMaxMetric(tm.MeanSquaredError()), floats(9)),
    "outputs": (lambda: wrappers.MultioutputWrapper(tm.R2Score(), 2), floats(9, 2)),
}
JOBS = {name: functools.partial(measured, *parts) for name, parts in METRICS.items()}
JOBS |= {"differentiated": differentiated, "saved": saved}


result = {}
for name, job in JOBS.items():
    if name in os.environ.get("ONLY", name).split():
        torch.manual_seed(0)
        try:
            result[name] = job()
        except Exception:  # the other entries still tell something
            result[name] = {"error": traceback.format_exc()}
