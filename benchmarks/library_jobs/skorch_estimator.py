"""A network as a scikit-learn estimator: callbacks, a pipeline, a search and a pickle."""

import pickle

import numpy as np
import torch
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from skorch import NeuralNetClassifier, NeuralNetRegressor
from skorch.callbacks import Checkpoint, EpochScoring, GradientNormClipping, LRScheduler
from torch import nn


def network(width=8, outputs=2):
    return nn.Sequential(nn.Linear(10, width), nn.ReLU(), nn.Dropout(0.1), nn.Linear(width, outputs))


torch.manual_seed(0)
x, y = make_classification(200, 10, random_state=0)
x = x.astype(np.float32)
options = {"criterion": nn.CrossEntropyLoss, "max_epochs": 4, "batch_size": 32, "lr": 0.1, "verbose": 0}
callbacks = [EpochScoring("roc_auc"), LRScheduler("StepLR", step_size=2), GradientNormClipping(1.0), Checkpoint()]
net = NeuralNetClassifier(network, callbacks=callbacks, iterator_train__shuffle=True, **options)
pipeline = make_pipeline(StandardScaler(), net).fit(x, y)
result = {name: net.history[:, name] for name in ("train_loss", "valid_loss", "valid_acc", "roc_auc")}
result["pickled"] = pickle.loads(pickle.dumps(pipeline)).predict_proba(x[:8])
net.load_params(checkpoint=callbacks[-1])
result["classes"] = net.predict(x[:20])
search = GridSearchCV(NeuralNetClassifier(network, **options), {"module__width": [4, 8]}, cv=2).fit(x, y)
result["search"] = search.cv_results_["mean_test_score"]
regressor = NeuralNetRegressor(network, module__outputs=1, optimizer=torch.optim.Adam, max_epochs=3, verbose=0)
result["regression"] = regressor.fit(x, x[:, :1]).predict(x[:8])
