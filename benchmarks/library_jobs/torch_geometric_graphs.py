"""torch_geometric: layers with their gradients, pooling, utilities, transforms, batches, data sets and training."""

import functools
import os
import random
import traceback

import torch
import torch_geometric.transforms as T
from torch_geometric import nn, utils
from torch_geometric.data import Batch, Data, HeteroData, InMemoryDataset
from torch_geometric.datasets import KarateClub
from torch_geometric.explain import Explainer, GNNExplainer
from torch_geometric.loader import DataLoader


def graph(nodes=10):
    pairs = (torch.rand(nodes, nodes) < 0.3).nonzero().t()
    edges = utils.to_undirected(utils.remove_self_loops(pairs)[0])
    return Data(
        torch.randn(nodes, 4), edges, torch.rand(edges.size(1), 2), torch.randint(2, (1,)), torch.rand(nodes, 3)
    )


def with_gradients(layer, output):
    first = output[0] if isinstance(output, tuple) else output
    if first.requires_grad:
        first.square().sum().backward()
    return output, {name: p.grad for name, p in layer.named_parameters() if p.grad is not None}


def applied(make, *fields):
    data = Batch.from_data_list([graph(6), graph(9)])
    data.kinds, data.weights = torch.arange(data.num_edges) % 2, data.edge_attr[:, 0]
    layer = make()
    return with_gradients(layer, layer(*(data[name] if name else None for name in fields)))


def dense(inputs=4, outputs=3):
    return torch.nn.Linear(inputs, outputs)


PLAIN = """
    GCNConv SAGEConv GraphConv GATConv GATv2Conv TransformerConv TAGConv ARMAConv SGConv ResGatedGraphConv MFConv LEConv
    FeaStConv ClusterGCNConv GENConv FiLMConv SuperGATConv GeneralConv MixHopConv HypergraphConv
"""
AGGREGATING = "Sum Mean Max Min Mul Var Std Median Softmax PowerMean"
OF_EDGES = {
    **{name: functools.partial(getattr(nn, name), 4, 3) for name in PLAIN.split()},
    **{name: functools.partial(getattr(nn, name), 4, 8, 2, 3, jk="cat", norm="batch") for name in ("GAT", "GraphSAGE")},
    "ChebConv": lambda: nn.ChebConv(4, 3, 2),
    "GINConv": lambda: nn.GINConv(dense(), train_eps=True),
    "EdgeConv": lambda: nn.EdgeConv(dense(8)),
    "APPNP": lambda: nn.APPNP(3, 0.1),
    "GatedGraphConv": lambda: nn.GatedGraphConv(6, 2),
    "PNAConv": lambda: nn.PNAConv(4, 4, ["mean", "max", "std"], ["amplification"], torch.tensor([0, 2, 3, 1])),
    "GPSConv": lambda: nn.GPSConv(4, nn.GCNConv(4, 4), heads=2),
    "GraphUNet": lambda: nn.GraphUNet(4, 6, 3, 2),
    "lazy": lambda: nn.SAGEConv(-1, 3, aggr=["mean", "max"]),
    "sequential": lambda: nn.Sequential("x, e", [(nn.GCNConv(4, 4), "x, e -> x"), torch.nn.ReLU(), dense()]),
}
OF_BATCHES = {
    **{name: getattr(nn.aggr, f"{name}Aggregation") for name in AGGREGATING.split()},
    **{name: functools.partial(getattr(nn, name), 4) for name in ("GraphNorm", "LayerNorm", "InstanceNorm")},
    "Set2Set": lambda: nn.Set2Set(4, 2),
    "Sort": lambda: nn.SortAggregation(3),
    "Attentional": lambda: nn.AttentionalAggregation(dense(4, 1)),
    "PairNorm": nn.PairNorm,
}
OTHERS = {
    "RGCNConv": (lambda: nn.RGCNConv(4, 3, 2, num_bases=2), "kinds"),
    "weighted": (lambda: nn.GCNConv(4, 3, improved=True), "weights"),
    "NNConv": (lambda: nn.NNConv(4, 3, dense(2, 12)), "edge_attr"),
    "GINEConv": (lambda: nn.GINEConv(dense(), edge_dim=2), "edge_attr"),
    "GMMConv": (lambda: nn.GMMConv(4, 3, 2, 2), "edge_attr"),
    "TopKPooling": (lambda: nn.TopKPooling(4), "edge_attr", "batch"),
    "SAGPooling": (lambda: nn.SAGPooling(4), "edge_attr", "batch"),
}
TRANSFORMS = {
    **{name: getattr(T, name) for name in ("NormalizeFeatures", "AddSelfLoops", "GCNNorm", "LineGraph")},
    **{name: getattr(T, name) for name in ("LocalDegreeProfile", "Distance", "VirtualNode", "NormalizeScale")},
    "OneHotDegree": lambda: T.OneHotDegree(9),
    "AddRandomWalkPE": lambda: T.AddRandomWalkPE(3),
    "RandomNodeSplit": lambda: T.RandomNodeSplit(num_val=2, num_test=2),
    "ToDense": T.ToDense,
}


def transformed(make):
    return make()(graph()).to_dict()


def utilities():
    data = graph()
    edges, groups = data.edge_index, torch.arange(10) // 4
    return {
        "degree": utils.degree(edges[0]),
        "softmax": [utils.softmax(data.x, groups), utils.softmax(data.x, ptr=torch.tensor([0, 4, 10]))],
        "dense": [utils.to_dense_adj(edges), utils.to_dense_batch(data.x, groups), utils.unbatch(data.x, groups)],
        "parts": [utils.subgraph([1, 2, 5], edges, relabel_nodes=True), utils.k_hop_subgraph(0, 2, edges)],
        "laplacian": utils.get_laplacian(edges, normalization="sym"),
        "sorted": [utils.sort_edge_index(edges, sort_by_row=False), utils.coalesce(edges.repeat(1, 2))],
        "dropped": [utils.dropout_edge(edges), utils.dropout_node(edges), utils.mask_feature(data.x)],
        "scipy": utils.from_scipy_sparse_matrix(utils.to_scipy_sparse_matrix(edges)),
        "networkx": utils.from_networkx(utils.to_networkx(data, ["x"])).to_dict(),
        "asked": [data.is_undirected(), data.has_isolated_nodes(), data.validate(), repr(data)],
    }


def with_sparse_matrices():
    data, layer = graph(), nn.GCNConv(4, 3)
    makers = utils.to_torch_coo_tensor, utils.to_torch_csr_tensor
    return [with_gradients(layer, layer(data.x, make(data.edge_index, size=10)))[0] for make in makers]


class Encoder(torch.nn.Module):
    def __init__(self, inputs=-1):
        super().__init__()
        self.first, self.second = nn.SAGEConv(inputs, 8), nn.SAGEConv(8, 4)

    def forward(self, x, edge_index):
        return self.second(self.first(x, edge_index).relu(), edge_index)


def trained(model, loss, steps=5):
    optimizer, losses = torch.optim.Adam(model.parameters(), 0.01), []
    for _ in range(steps):
        optimizer.zero_grad()
        losses.append(loss())
        losses[-1].backward()
        optimizer.step()
    return losses


def nodes_explained():
    data, model = KarateClub()[0], nn.GCN(34, 8, 2, 4, dropout=0.5)
    known = data.train_mask
    losses = trained(
        model, lambda: torch.nn.functional.cross_entropy(model(data.x, data.edge_index)[known], data.y[known])
    )
    task = {"mode": "multiclass_classification", "task_level": "node", "return_type": "raw"}
    explainer = Explainer(model, GNNExplainer(5), "model", task, "attributes", "object")
    return losses, explainer(data.x, data.edge_index, index=3).edge_mask


def links():
    random.seed(0)
    train, _, test = T.RandomLinkSplit(is_undirected=True, split_labels=True)(KarateClub()[0])
    model = nn.GAE(Encoder(34))
    losses = trained(
        model, lambda: model.recon_loss(model.encode(train.x, train.edge_index), train.pos_edge_label_index)
    )
    return losses, test.neg_edge_label_index


class Graphs(InMemoryDataset):
    processed_file_names = ("graphs.pt",)

    def __init__(self, root):
        super().__init__(root)
        self.load(self.processed_paths[0])

    def process(self):
        self.save([graph(5 + index) for index in range(6)], self.processed_paths[0])


def graphs():
    data, model, seen = Graphs("graphs").shuffle(), Encoder(), []
    for batch in DataLoader(data[:5], 2, shuffle=True, num_workers=1):
        hidden = model(batch.x, batch.edge_index)
        seen += [nn.global_max_pool(hidden, batch.batch), batch.ptr, batch.to_data_list()[-1].to_dict()]
    return seen, data.num_classes


def typed_graph():
    data = HeteroData()
    data["user"].x, data["film"].x = torch.randn(5, 4), torch.randn(6, 3)
    data["user", "saw", "film"].edge_index = torch.randint(5, (2, 12))
    return T.ToUndirected()(data)


def heterogeneous():
    data = typed_graph()
    by_type = nn.HeteroConv({kind: nn.SAGEConv((-1, -1), 4) for kind in data.edge_types})
    layers = by_type, nn.HGTConv(-1, 4, data.metadata(), 2), nn.HANConv(-1, 4, data.metadata())
    return [layer(data.x_dict, data.edge_index_dict) for layer in layers], data.to_homogeneous().edge_index


JOBS = {
    **{name: functools.partial(applied, make, "x", "edge_index") for name, make in OF_EDGES.items()},
    **{name: functools.partial(applied, make, "x", "batch") for name, make in OF_BATCHES.items()},
    **{name: functools.partial(applied, make, "x", "edge_index", *more) for name, (make, *more) in OTHERS.items()},
    **{name: functools.partial(transformed, make) for name, make in TRANSFORMS.items()},
    **{job.__name__: job for job in (utilities, with_sparse_matrices, nodes_explained, links, graphs, heterogeneous)},
}


result = {}
for name, job in JOBS.items() if __name__ == "__main__" else ():  # `nn.Sequential` imports its caller
    if name in os.environ.get("ONLY", name).split():
        torch.manual_seed(0)
        try:
            result[name] = job()
        except Exception:  # the other entries still tell something
            result[name] = {"error": traceback.format_exc()}
