"""`stepwell test`, `drill` and `runs export`."""

from tests.building import call, pipeline, step
from tests.cli.shell import ECHO

SHOUT = "\x1b[2Jboo"
CALLS = pipeline(call("a", "t/f"))


def test_a_folder_is_run_to_its_end_and_the_worst_result_is_the_status(shell):
    shell.write("t/a.test.json", {"pipeline": CALLS, "mocks": {"a": {"error": SHOUT}}, "description": SHOUT})
    shell.write("t/b.test.yaml", "pipeline: echo.json\nexpect: {output: {got: {}}}")
    shell.write("t/echo.json", ECHO)
    printed = shell("test", "t", status=1).out
    assert "\x1b" not in printed
    assert printed.endswith("passed  t/b.test.yaml\n1 passed, 1 failed\n")

    shell.write("t/0.test.yaml", "pipeline: echo.json\nexpects: {}")
    report = shell("test", "t", "--json", status=2).json
    assert [test["status"] for test in report["tests"]] == ["invalid", "failed", "passed"]
    assert report["tests"][0]["problems"] == ["expects: unknown field; did you mean 'expect'?"]
    assert not (shell.folder / "stepwell.db").exists()


def test_a_folder_with_no_test_and_a_pipeline_for_a_test_are_refused(shell):
    assert "is a pipeline" in shell.refuses("drill", shell.write("echo.json", ECHO))
    assert "there is no test under" in shell.refuses("test", ".")


def test_an_exported_run_passes_as_it_is_printed(either):
    either.write("p.json", pipeline(step("a", "set", values={"said": "{{input.text}} in {{run.id}}"})))
    either("run", "p.json", "--run-id", "r", "--input", '{"text": "1e3\\u202e\\n"}')
    printed = either("runs", "export", "r").out
    assert "\u202e" not in printed
    run = either("test", either.write("r.test.yaml", printed), "--json").json["tests"][0]["run"]
    assert run["output"] == {"a": {"said": "1e3\u202e\n in r"}}
