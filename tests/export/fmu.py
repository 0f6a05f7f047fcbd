"""usage: python fmu.py NNLOOP ROOT

Checks exported FMUs with FMPy, and the JSON Schema with jsonschema. All are on conda-forge.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import fmpy
import jsonschema
import numpy as np
import yaml
from fmpy.validation import validate_fmu

command, root = sys.argv[1], Path(sys.argv[2])


def nnloop(*words):
    return subprocess.run([command, *words], check=True, capture_output=True, text=True).stdout


def simulate(path, table, names, period):
    assert validate_fmu(str(path)) == []
    times = np.arange(len(table)) * period
    held = np.rec.fromarrays(
        [times, *(table[name] for name in names)],
        names=["time", *names],
    )
    end = (len(table) - 1) * period
    return fmpy.simulate_fmu(str(path), input=held, output_interval=period, stop_time=end)


with tempfile.TemporaryDirectory() as name:
    out = Path(name)
    nnloop("new", out / "s.yaml")
    common = [out / "s.yaml", "--set", "sensor=null", "--set", "sample_time=0.015625"]
    nnloop("run", *common, "--set", "require=null", "--no-plots", "-o", out / "run")
    trace = np.genfromtxt(out / "run/mrac.csv", delimiter=",", names=True)

    nnloop("export", *common, "--controller", "mrac", "--to", "fmu", "-o", out / "c")
    result = simulate(out / "c/mrac.fmu", trace, ["q", "w", "q_ref"], 0.015625)
    error = np.abs(result["u"][1:] - trace["u"][:-1]).max()
    print("controller against its run:", error)
    assert error < 1e-9

    data = out / "run/mrac.csv"
    nnloop("identify", data, "--inputs=u", "--outputs=q", "--model={type: arx, na: 2, nb: 2, nk: 1}", "-o", out / "fit")
    nnloop("export", out / "fit/model.json", "--to", "fmu", "-o", out / "m")
    result = simulate(out / "m/model.fmu", trace, ["u"], 0.015625)
    rows = nnloop("predict", out / "fit/model.json", data, "--warmup=0").split()[1:]
    error = np.abs(result["q"] - np.array(rows, float))[-1000:].max()  # once its start has faded
    print("model against predict:", error)
    assert error < 1e-6

validator = jsonschema.Draft7Validator(json.loads(nnloop("describe", "--schema")))
validator.check_schema(validator.schema)
for path in sorted((root / "scenarios").rglob("*.yaml")):
    validator.validate(yaml.safe_load(path.read_text()))
assert not validator.is_valid({"controllers": {"a": {"type": "pid", "kq": 1}}})
assert not validator.is_valid({"plant": {"type": "arm", "params": {"damping": -1}}})
print("the schema accepts every shipped scenario")
