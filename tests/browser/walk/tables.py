"""Small tables to upload."""

ANSWERS = {
    "two-classes": lambda a, b: "yes" if a > b else "no",
    "three-classes": lambda a, b: "red" if a > 6 else "green" if b > 5 else "blue",
    "regression": lambda a, b: round(1000 * a + 50 * b * b, 1),
}


def table(name, rng):
    """A file for Playwright, with one to three columns of numbers and perhaps one of words."""
    columns = ["length", "width", "weight"][: rng.choice([1, 2, 2, 3])]
    columns += ["shop"] * (rng.random() < 0.3)
    lines = [",".join([*columns, "label"])]
    for _ in range(rng.choice([12, 40, 90])):
        row = {column: round(rng.uniform(0, 10), 2) for column in ("length", "width", "weight")}
        row["shop"] = rng.choice(["north", "south", "east"])
        answer = ANSWERS[name](row["length"], row["width"])
        lines.append(",".join(map(str, [*(row[column] for column in columns), answer])))
    return {"name": f"{name}.csv", "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}
