"""What a type checker sees of a workflow."""

import re
import subprocess
import sys

PROGRAM = """
from stepwell import StepContext, WorkflowContext, workflow

def plain(page: int) -> list[str]: return []
async def later(page: int, *, size: int = 1) -> float: return 0
async def keyed(ctx: StepContext, page: int) -> bytes: return b""

@workflow("child")
async def child(ctx: WorkflowContext, n: int) -> set[int]: return {n}

@workflow
async def job(ctx: WorkflowContext) -> None:
    reveal_type(await ctx.step(plain, 1))  # list[str]
    reveal_type(await ctx.step(later, 1, size=2))  # float
    reveal_type(await ctx.step(keyed, 1))  # bytes
    reveal_type(await ctx.options(retries=2).step(later, 1))  # float
    reveal_type(await ctx.wait_for_signal("go", bool))  # bool
    reveal_type(await ctx.child(child, {"n": 1}))  # set[int]
    await ctx.step(plain, "1")  # error
    await ctx.step(plain)  # error
    await ctx.step(later, 1, sise=2)  # error
    await ctx.options(retries=2).step(keyed, "1")  # error
"""


def test_a_type_checker_sees_result_types_and_flags_wrong_arguments(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--strict", "program.py"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    findings = re.findall(
        r'^program.py:(\d+): (?:(error)|note: Revealed type is "(.*)")', printed, re.MULTILINE
    )
    seen = {int(line): error or kind.replace("builtins.", "") for line, error, kind in findings}
    lines = enumerate(PROGRAM.splitlines(), 1)
    assert seen == {number: line.partition("  # ")[2] for number, line in lines if "  # " in line}
