"""What the scripts that fit Vera's small networks share."""
import hashlib
import subprocess
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

ROOT = Path(__file__).resolve().parents[2]
# Several small networks are averaged into one, which steadies what they say of material unlike any in the clips.
MEMBERS = 3


def run(*command, given=None):
    return subprocess.run([*map(str, command)], input=given, stdout=subprocess.PIPE, check=True).stdout


def built(example):
    """The path of one of the measure crate's examples."""
    run("cargo", "build", "--manifest-path", ROOT / "Cargo.toml", "-p", "vera-measure", "--example", example)
    return ROOT / "target/debug/examples" / example


def files_in(folders):
    """Without the third of the first folder that `npm run accuracy` keeps aside."""
    for nth, folder in enumerate(folders):
        for file in sorted(Path(folder).iterdir()):
            if nth > 0 or hashlib.sha256(file.name.encode()).digest()[0] % 3 != 0:
                yield file


def fit(features, labels, units, alpha, rounds):
    """The weights, in the layout that network.rs reads."""
    mean, spread = features.mean(0), features.std(0) + 1e-3
    rows, bias = [], 0
    for seed in range(MEMBERS):
        network = MLPClassifier((units,), alpha=alpha, batch_size=512, tol=0, learning_rate_init=0.003, max_iter=rounds, random_state=seed)
        network.fit((features - mean) / spread, labels)
        (hidden, output), (biases, last) = network.coefs_, network.intercepts_
        hidden = hidden / spread[:, None]
        rows.append(np.c_[hidden.T, biases - mean @ hidden, output / MEMBERS])
        bias += last[0] / MEMBERS
    return np.r_[np.concatenate(rows).ravel(), bias].astype("<f4")
