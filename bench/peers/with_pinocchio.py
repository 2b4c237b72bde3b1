"""W1 and W2: the aba of Pinocchio's wheel, called from C++. Eigen and the compiler come from the conda-forge prefix."""
import os
import sys
import sysconfig
from pathlib import Path

import numpy as np

from measure import NATIVE, library, ptr, time_accel
from problems import trees

wheel = Path(sysconfig.get_path("purelib")) / "cmeel.prefix"
# The architecture must be the wheel's, or Eigen's types would be aligned differently on the two sides.
compiled = library("pinocchio", NATIVE / "pinocchio_accel.cpp", "-std=c++17", "-DNDEBUG", "-w", f"-I{wheel}/include",
                   f"-I{os.environ['PEERS_CONDA']}/include/eigen3", "-DBOOST_MPL_LIMIT_LIST_SIZE=30",
                   "-DBOOST_MPL_LIMIT_VECTOR_SIZE=30", "-DBOOST_MPL_CFG_NO_PREPROCESSED_HEADERS",
                   "-DBOOST_FUSION_INVOKE_MAX_ARITY=12", "-DPINOCCHIO_ENABLE_TEMPLATE_INSTANTIATION",
                   wheel / "lib/libpinocchio_default.so", f"-Wl,-rpath,{wheel}/lib",
                   compiler=os.environ["PEERS_CXX"], arch="x86-64")
for workload, links, problem in trees(sys.argv[1]):
    rows = np.array([[k["axis"].index(1), *k["offset"], k["mass"], *k["com"], *np.ravel(k["inertia"])] for k in links])
    compiled.use_model(ptr(rows), len(rows))
    for accel in (compiled.aba_local, compiled.aba_world):
        time_accel(workload, "Pinocchio", accel, problem)
