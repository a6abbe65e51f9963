"""Semantic search with published weights, reranking, and a few steps of fine-tuning."""

import torch
from sentence_transformers import CrossEncoder, SentenceTransformer, losses, util

texts = ["A man is eating food.", "A cheetah chases its prey.", "Someone plays the violin.", "The dog runs."]
queries = ["What is he having for lunch?", "An animal is hunting."]
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
corpus, asked = model.encode(texts, convert_to_tensor=True), model.encode(queries, convert_to_tensor=True)
result = {
    "embeddings": model.encode(texts, batch_size=3),
    "similarity": model.similarity(asked, corpus),
    "hits": util.semantic_search(asked, corpus, top_k=2),
    "reranked": CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2").predict([(queries[0], text) for text in texts]),
}

loss = losses.MultipleNegativesRankingLoss(model)
optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)
result["losses"] = []
for _ in range(3):
    features = [util.batch_to_device(model.tokenize(side), model.device) for side in (queries, texts[:2])]
    value = loss(features, None)
    value.backward()
    optimizer.step()
    optimizer.zero_grad()
    result["losses"].append(value.item())
model.save("tuned")
result["reloaded"] = SentenceTransformer("tuned").encode(queries)
