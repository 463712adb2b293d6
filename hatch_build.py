"""Compiles the kernels into the wheel. Without a C compiler the wheel is pure Python, and uses their numpy form."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy
from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension


class CompileKernels(BuildHookInterface):
    def initialize(self, version, build_data):
        kernels = Extension(
            "whowrote.kernels.compiled",
            ["service/whowrote/kernels/compiled.c"],
            include_dirs=[numpy.get_include()],
            # A fused multiply-add rounds once where numpy rounds twice.
            extra_compile_args=["-O3", "-ffp-contract=off"],
            optional=True,
        )
        command = Distribution({"ext_modules": [kernels]}).get_command_obj("build_ext")
        with TemporaryDirectory() as scratch:
            command.build_lib, command.build_temp, command.force = "service", scratch, True
            command.ensure_finalized()
            command.run()
        (library,) = map(Path, command.get_outputs())
        if library.exists() and version != "editable":
            build_data["artifacts"].append(library.as_posix())
            build_data |= {"pure_python": False, "infer_tag": True}
