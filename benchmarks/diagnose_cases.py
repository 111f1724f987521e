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

# These were known when the rules were last changed, so they now only guard against a slip.
EARLIER = {
    # A model of the right form, with plenty of rows.
    "dataset=circle&hidden=none&degree=2&noise=0.15&samples=600&learning-rate=0.03": "fine",
    "dataset=five-blobs&hidden=8&noise=0.1&learning-rate=0.01&epochs=150": "fine",
    "dataset=hills&hidden=16,16&noise=0.2&samples=1000&epochs=200": "fine",
    "dataset=coffee&hidden=8&samples=800&learning-rate=0.01&epochs=200": "fine",
    # Too simple a model, a missing input, or too strong a penalty.
    "dataset=checkerboard&hidden=3&epochs=200": "high_bias",
    "dataset=two-labels&hidden=none&learning-rate=0.01": "high_bias",
    "dataset=three-blobs&features=x2&hidden=8&samples=600&epochs=150": "high_bias",
    "dataset=moons&hidden=12,12&activation=relu&l1=0.2": "high_bias",
    "dataset=curve&samples=300&noise=0.1&hidden=none&degree=2&learning-rate=0.02": "high_bias",
    # Far more weights than rows, and noise to learn by heart.
    "dataset=circle&samples=150&noise=0.4&split=40/40/20&hidden=24,24&activation=relu&learning-rate=0.01&epochs=900": "high_variance",
    "dataset=three-blobs&samples=120&noise=0.45&split=50/50/0&hidden=40,40&learning-rate=0.01&epochs=700": "high_variance",
    "dataset=slope&samples=90&noise=0.5&split=40/40/20&hidden=32,32&learning-rate=0.01&epochs=1000": "high_variance",
    "dataset=moons&samples=200&noise=0.4&split=20/40/40&hidden=none&degree=9&learning-rate=0.1&epochs=2500": "high_variance",
    # Too simple a model, on too few rows.
    "dataset=checkerboard&samples=480&noise=0.1&split=10/60/30&hidden=3&learning-rate=0.05&epochs=1200": "both",
    # A capable model, stopped early or crawling.
    "dataset=circle&hidden=10&activation=relu&epochs=4": "undertrained",
    "dataset=five-blobs&optimizer=sgd&learning-rate=0.0003&epochs=40": "undertrained",
    "dataset=penguins&hidden=8&epochs=2": "undertrained",
    # A capable model, with steps that are far too long.
    "dataset=moons&hidden=8,8&activation=relu&learning-rate=2": "rate_too_high",
    "dataset=three-blobs&optimizer=momentum&learning-rate=5&epochs=150": "rate_too_high",
    "dataset=hills&hidden=12,12&optimizer=rmsprop&learning-rate=0.5&epochs=150": "rate_too_high",
    # A capable model, and a handful of cv rows.
    "dataset=blobs&samples=200&noise=0.2&split=88/2/10&hidden=4": "inconclusive",
    "dataset=credit&samples=300&hidden=none&learning-rate=0.03": "inconclusive",
}  # fmt: skip

# Written once the rules were fixed. Whoever changes a rule should add a new set, and not edit this.
HELD_OUT = {
    # A model of the right form, with plenty of rows.
    "dataset=xor&hidden=none&degree=2&noise=0.2&samples=700&learning-rate=0.02&epochs=150": "fine",
    "dataset=blobs&hidden=3&noise=0.4&samples=900&epochs=100": "fine",
    "dataset=two-labels&hidden=12&samples=900&noise=0.15&learning-rate=0.01&epochs=200": "fine",
    "dataset=curve&hidden=none&degree=5&samples=400&noise=0.25&learning-rate=0.02": "fine",
    "dataset=credit&samples=4000&hidden=3&learning-rate=0.01&epochs=25": "fine",
    # Too simple a model, a missing input, too strong a penalty, or layers that cannot learn.
    "dataset=spiral&hidden=none&degree=2&learning-rate=0.02&epochs=120": "high_bias",
    "dataset=coffee&features=duration&hidden=6&samples=700&learning-rate=0.01&epochs=120": "high_bias",
    "dataset=hills&hidden=10,10&l2=0.5&epochs=120": "high_bias",
    "dataset=five-blobs&hidden=1&learning-rate=0.02&epochs=200": "high_bias",
    "dataset=circle&hidden=2,2&frozen=2&learning-rate=0.02&epochs=150": "high_bias",
    # Far more weights than rows, and noise to learn by heart.
    "dataset=xor&samples=140&noise=0.35&split=45/45/10&hidden=20,20&learning-rate=0.01&epochs=700": "high_variance",
    "dataset=coffee&samples=160&noise=0.4&split=40/40/20&hidden=32,32&activation=relu&learning-rate=0.01&epochs=900": "high_variance",
    "dataset=five-blobs&samples=150&noise=0.35&split=40/40/20&hidden=30,30&learning-rate=0.01&epochs=600": "high_variance",
    "dataset=curve&samples=70&noise=0.35&split=30/50/20&hidden=40,40&activation=relu&learning-rate=0.01&epochs=2000": "high_variance",
    "dataset=digits&samples=300&split=15/45/40&hidden=32&learning-rate=0.01&epochs=200": "high_variance",
    # Too simple a model, on too few rows.
    "dataset=spiral&samples=360&noise=0.1&split=10/60/30&hidden=3&learning-rate=0.04&epochs=1000": "both",
    # A capable model, stopped early or crawling.
    "dataset=two-labels&hidden=12,12&epochs=5": "undertrained",
    "dataset=slope&hidden=6&noise=0.1&optimizer=momentum&learning-rate=0.00001&epochs=30": "undertrained",
    "dataset=digits&samples=600&hidden=32&epochs=1": "undertrained",
    # A capable model, with steps that are far too long.
    "dataset=circle&hidden=10,6&activation=relu&learning-rate=5&epochs=120": "rate_too_high",
    "dataset=five-blobs&hidden=8,8&optimizer=rmsprop&learning-rate=2&epochs=15": "rate_too_high",
    "dataset=curve&samples=200&hidden=10&optimizer=momentum&learning-rate=1&epochs=200": "rate_too_high",
    # A capable model, and a handful of cv rows.
    "dataset=circle&samples=240&noise=0.1&split=85/3/12&learning-rate=0.01&epochs=150": "inconclusive",
    "dataset=slope&samples=30&noise=0.2&hidden=none&learning-rate=0.03": "inconclusive",
}  # fmt: skip

SETS = {"development": DEVELOPMENT, "earlier": EARLIER, "held-out": HELD_OUT}
