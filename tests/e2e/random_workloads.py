"""Random workloads, drawn from what `pixelgate operations` and `pixelgate schema` describe."""

import dataclasses
import json
import math
import random
import re

MAX_PIXELS = 6000  # nbody's work grows with the square
MAX_INTEGER = 300  # of a parameter that counts work
MAX_MATRIX_SIDE = 9
MAX_TRIES = 60
BOUNDS = r"(\S+) to (\S+)"


@dataclasses.dataclass
class Operation:
    name: str
    types: list
    channels: list
    params: dict  # the text of each one's range


def read_operations(listing):
    operations = []
    for name, body in re.findall(r"(?m)^(\w+):.*\n((?: .*\n)+)", listing):
        types, channels = re.search(r"type: (.*?) \(.*channels: (.*?) \(", body).groups()
        params = dict(re.findall(r"(?m)^ +(\w+): .*? \[([^;\[]*); default: .*\]$", body))
        assert len(params) == body.count("\n") - 1, body
        counts = [int(count) for count in channels.split(", ")]
        operations.append(Operation(name, types.split(", "), counts, params))
    return operations


def choices_in(schema):
    """The first list of words in a part of the schema."""
    return json.loads(re.search(r'"enum": (\[.*?\])', json.dumps(schema))[1])


class Dice(random.Random):
    def scale(self, low, high):
        """Each order of magnitude is as likely as another."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def length(self, most):
        """Half are at or beside a power of two, where vector loops and tiles end."""
        length = self.scale(1, most + 1)
        if self.random() < 0.5:
            length = 2 ** round(math.log2(length)) + self.choice([-1, 0, 0, 1])
        return min(max(int(length), 1), most)

    def size(self):
        width = self.length(MAX_PIXELS // 4)
        return f"{width}x{self.length(min(MAX_PIXELS // width, 200))}"

    def number(self, low, high):
        """Whole half of the time, so that it suits a count too."""
        if self.random() < 0.1:
            return self.choice([low, high if high <= MAX_INTEGER else low])
        if self.random() < 0.5:
            number = self.length(min(int(high), MAX_INTEGER))
        else:
            number = round(self.scale(1e-2, min(high, MAX_INTEGER)), 3)
        return max(low, number * self.choice([1, -1] if low < 0 else [1]))

    def param(self, text, channels):
        if text == "WxH or N%":
            return self.choice([self.size(), f"{self.randint(10, 300)}%"])
        if not (bounds := re.search(BOUNDS, text)):
            return self.choice(text.split(", "))
        low, high = map(json.loads, bounds.groups())
        if text.startswith("a list"):
            return [self.number(low, high) for _ in range(self.choice([1, channels]))]
        if text.startswith("rows"):
            width, height = self.length(MAX_MATRIX_SIDE), self.length(MAX_MATRIX_SIDE)
            divisor = self.choice([1, 64, 1000])  # whole taps alone would mostly saturate
            return [[self.number(low, high) / divisor for _ in range(width)] for _ in range(height)]
        return self.number(low, high)

    def workload(self, operation, keys):
        channels = self.choice(operation.channels)
        return {
            "operation": operation.name,
            "size": self.size(),
            "type": self.choice(operation.types),
            "channels": channels,
            "params": {name: self.param(text, channels) for name, text in operation.params.items()},
            "input": self.choice(["noise", self.choice(choices_in(keys["input"]))]),
            "seed": self.randrange(1000),
            "offset": self.choice([0, self.length(70)]),
            "row_padding": self.choice([0, self.length(70)]),
            "threads": self.randint(1, 5),
            "memory": self.choice(choices_in(keys["memory"])),
            "variant": self.choice(["tuned", "tuned", self.choice(choices_in(keys["variant"]))]),
            "local_size": self.choice(["auto", "auto", f"{self.length(16)}x{self.length(8)}"]),
            "iterations": 0,
        }


def write_spec(pixelgate, workloads):
    """Line N holds workload N."""
    return pixelgate.write("random.yaml", "".join(f"- {json.dumps(one)}\n" for one in workloads))


def draw(pixelgate, seed, count):
    """`count` valid workloads of each operation. Each depends on the seed and its own name alone.

    Only the program knows what else an operation demands, such as an odd window, so what it
    refuses is drawn again."""
    keys = json.loads(pixelgate("schema").expect(0).stdout)["definitions"]["keys"]["properties"]
    operations = read_operations(pixelgate("operations").expect(0).stdout)
    assert operations
    slots = [(f"{one.name}-{index}", one) for one in operations for index in range(count)]
    dice = {name: Dice(f"{seed} {name}") for name, _ in slots}
    workloads = {}
    wanted = slots
    for _ in range(MAX_TRIES + count):
        for name, one in wanted:
            workloads[name] = {"name": name, **dice[name].workload(one, keys)}
        # All of them each time, since `check` stops at a number of problems.
        checked = pixelgate("check", write_spec(pixelgate, workloads.values()))
        refused = {int(line) for line in re.findall(r"random\.yaml:(\d+):", checked.stderr)}
        checked.expect(2 if refused else 0)
        if not refused:
            return list(workloads.values())
        wanted = [slot for line, slot in enumerate(slots, 1) if line in refused]
    raise AssertionError(f"no valid workload was found:\n{checked.stderr}")
