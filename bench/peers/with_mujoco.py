"""W1 and W2: MuJoCo's smooth stages alone, called from C through the wheel's own headers and library."""
import ctypes
import sys
from pathlib import Path

import mujoco
import numpy as np

from measure import NATIVE, library, time_accel
from problems import trees


def load(links):
    def text(values):
        return " ".join(repr(float(x)) for x in values)

    bodies = ""
    for link in links:
        # MuJoCo refuses zero inertia, so a point mass gets 1e-14.
        moments, axes = np.linalg.eigh(link["inertia"])
        bodies += (f'<body pos="{text(link["offset"])}"><joint axis="{text(link["axis"])}"/>'
                   f'<inertial pos="{text(link["com"])}" mass="{link["mass"]}" xyaxes="{text(axes.T[:2].flat)}" '
                   f'diaginertia="{text(np.maximum(moments, 1e-14))}"/>')
    model = mujoco.MjModel.from_xml_string(
        '<mujoco><option><flag constraint="disable" contact="disable" sensor="disable" actuation="disable"/></option>'
        f'<worldbody>{bodies}{"</body>" * len(links)}</worldbody></mujoco>')
    return model, mujoco.MjData(model)


root = Path(mujoco.__file__).parent
compiled = library("mujoco", NATIVE / "mujoco_accel.c", f"-I{root / 'include'}", next(root.glob("libmujoco.so*")),
                   f"-Wl,-rpath,{root}")
for workload, links, problem in trees(sys.argv[1]):
    model, data = load(links)
    compiled.use_model(ctypes.c_void_p(model._address), ctypes.c_void_p(data._address))
    time_accel(workload, "MuJoCo", compiled.stages, problem)
