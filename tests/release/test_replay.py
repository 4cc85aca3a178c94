"""A replay that differs says so, and says when an earlier release recorded the turn."""

from unittest.mock import patch

import pytest
from click.testing import CliRunner

from storeops.cli import storeops
from storeops.runtime import turn
from tests.workbench import bench, reading, say


@pytest.mark.parametrize("release", [None, "0.0.9"])
def test_a_replay_that_differs_names_the_release_that_recorded_it(release):
    values = [2, 2, 1]
    assistant = bench(reading(lambda _: values.pop()))
    with patch.object(turn, "VERSION", release or turn.VERSION):
        turn_id = say(assistant, "look").turn_id
    replay = assistant.audit.replay(turn_id)
    assert (replay.same, replay.recorded_by) == (False, release)
    with patch("storeops.cli.opening._hosts", return_value=assistant):
        printed = CliRunner().invoke(storeops, ["--app", "bench", "audit", "replay", turn_id]).output
    assert "reply.text" in printed and ("An earlier release, 0.0.9" in printed) == bool(release)
