"""W4: heyoka's C++ library, which comes with its compiler from the conda-forge prefix."""
import os
import subprocess

from measure import NATIVE, compile_to, product

conda, program = os.environ["PEERS_CONDA"], product("heyoka_bounces")
if not program.exists():
    # The library was built by gcc 14, and later versions mangle some of its names differently.
    compile_to(program, os.environ["PEERS_CXX"], "-std=c++23", "-O2", "-w", "-fabi-version=19",
               NATIVE / "heyoka_bounces.cpp", f"-I{conda}/include", f"-L{conda}/lib", f"-Wl,-rpath,{conda}/lib",
               "-lheyoka", "-lmp++", "-lfmt", "-lboost_serialization", "-lmpfr", "-lgmp")
subprocess.run([program], check=True)
