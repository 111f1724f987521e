"""Experiments built to have one known cause, as {query: verdict}. They are model-written."""
# ruff: noqa: E501 (a query reads best on one line)

# The rules were shaped on these, so their counts prove nothing.
DEVELOPMENT = {
    "dataset=xor": "fine",
    "dataset=circle&noise=0.2&samples=800": "fine",
    "dataset=blobs&hidden=none&noise=0.3": "fine",
    "dataset=credit&hidden=none&epochs=60": "fine",
    "dataset=slope&noise=0.3&hidden=none": "fine",
    "dataset=curve&samples=200": "fine",
    "dataset=three-blobs&noise=0.15&samples=600": "fine",
    "dataset=moons&noise=0.3": "fine",
    "dataset=penguins&hidden=none&learning-rate=0.03": "fine",
    "dataset=xor&hidden=none": "high_bias",
    "dataset=circle&hidden=1": "high_bias",
    "dataset=spiral&hidden=2": "high_bias",
    "dataset=moons&hidden=none": "high_bias",
    "dataset=xor&l2=0.3": "high_bias",
    "dataset=curve&hidden=none": "high_bias",
    "dataset=hills&hidden=none": "high_bias",
    "dataset=credit&features=income&epochs=30": "high_bias",
    "dataset=circle&hidden=8,8&activation=linear&noise=0.2&samples=100": "high_bias",
    "dataset=moons&samples=120&noise=0.35&split=50/50/0&hidden=16,16&learning-rate=0.01&epochs=800": "high_variance",
    "dataset=xor&samples=60&noise=0.3&hidden=32,32&activation=relu&learning-rate=0.01&epochs=600": "high_variance",
    "dataset=blobs&samples=100&noise=0.5&hidden=32,32&learning-rate=0.01&epochs=1000": "high_variance",
    "dataset=curve&samples=40&split=30/35/35&noise=0.3&hidden=none&degree=12&learning-rate=0.03&epochs=3000": "high_variance",
    "dataset=hills&samples=100&noise=0.4&hidden=32,32&learning-rate=0.01&epochs=800": "high_variance",
    "dataset=digits&samples=200&split=20/40/40": "high_variance",
    "dataset=checkerboard&samples=400&split=10/45/45&hidden=2&learning-rate=0.03&epochs=1000": "both",
    "dataset=spiral&samples=300&split=10/45/45&hidden=2&learning-rate=0.03&epochs=1000": "both",
    "dataset=xor&epochs=3": "undertrained",
    "dataset=circle&learning-rate=0.00003": "undertrained",
    "dataset=hills&hidden=16,16&epochs=2": "undertrained",
    "dataset=circle&optimizer=sgd&learning-rate=10": "rate_too_high",
    "dataset=xor&learning-rate=3": "rate_too_high",
    "dataset=slope&optimizer=sgd&learning-rate=3": "rate_too_high",
    "dataset=moons&samples=20": "inconclusive",
    "dataset=xor&samples=100&split=90/5/5&noise=0.2": "inconclusive",
}  # fmt: skip

SETS = {"development": DEVELOPMENT}
