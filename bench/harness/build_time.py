"""routh's time from the text of a chain to machine code, as CPU time of Cargo and all that it starts.

The chain is in a user's crate, with a default release build, in which Cargo does not optimize the macro.
"""
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

WORKSPACE = Path(__file__).resolve().parents[2]
CRATE = Path(sys.argv[1])
MACRO = (WORKSPACE / "bench/src/chains.rs").read_text().partition("\nchain!(")[0]
USES = {
    "routh": "let model = std::hint::black_box(Chain::default()); "
             'println!("{:?}", model.accelerations(&std::hint::black_box(model.start())).as_slice())',
    "routh, with a `Simulation`": 'println!("{:?}", routh::Simulation::new(&Chain::default()).run(G).unwrap().end().q)',
}


def build(links, use):
    """The seconds and the peak memory."""
    (CRATE / "src/main.rs").write_text(f"#![allow(dead_code)]\n{MACRO.partition(chr(10))[2]}\n"
                                       f"chain!(Chain, {links});\nfn main() {{ {use} }}\n")
    cargo = subprocess.Popen(["cargo", "build", "--quiet", "--release", "--target-dir", "target"], cwd=CRATE)
    _, status, usage = os.wait4(cargo.pid, 0)
    if status:
        sys.exit(f"the build in {CRATE} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


(CRATE / "src").mkdir(parents=True, exist_ok=True)
(CRATE / "Cargo.toml").write_text('[package]\nname = "chain"\nedition = "2024"\n[workspace]\n[dependencies]\n'
                                  f"routh.path = {json.dumps(str(WORKSPACE / 'runtime'), ensure_ascii=False)}\n")
shutil.copyfile(WORKSPACE / "Cargo.lock", CRATE / "Cargo.lock")

# The dependencies are built once, as the peers are installed once.
build(2, USES["routh"])
for links in (10, 20, 200):
    for by, use in USES.items():
        seconds, peak = build(links, use)
        print(json.dumps(dict(workload=f"build N={links}", by=by, seconds=seconds, peak_bytes=peak)), flush=True)
