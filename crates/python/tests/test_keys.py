"""The JSON Schema against a validator, and the words of messages."""

import json
import logging
import os
import subprocess
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import tarnfall
import tomllib

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(subprocess.check_output([os.environ["TARNFALL_PROGRAM"], "schema"]))
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_the_schema_takes_every_scene_of_the_project(validator):
    folders = ["crates/scene/assets", "examples", "tests/fixtures/a8e2e6f"]
    scenes = [path for folder in folders for path in (ROOT / folder).rglob("*.toml")]
    assert len(scenes) > 8
    for path in scenes:
        validator.validate(tomllib.loads(path.read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    "text",
    [
        "water.levle = 1",
        "water.reflectance = 2",
        "terrain.steps = [{ radius = 3 }]",
        "terrain.steps = [{ kind = 'bowl', octaves = 3 }]",
        "terrain.steps = [{ kind = 'bowl', mask.any = [{ circle.radius = 3 }] }]",
        "sky = { kind = 'night', turbidity = 2 }",
        "lakes = [{ at = [0, 0], inland = true }]",
    ],
)
def test_the_schema_refuses_what_the_reader_does(validator, text, tmp_path):
    assert not validator.is_valid(tomllib.loads(text))
    (tmp_path / "scene.toml").write_text(text)
    with pytest.raises(tarnfall.Error):
        tarnfall.Scene(tmp_path / "scene.toml", build=False)


def test_messages_name_keywords_and_no_flags(tmp_path, caplog):
    path = tmp_path / "a--b.r16"
    np.arange(81, dtype="<u2").tofile(path)
    with caplog.at_level(logging.WARNING, "tarnfall"):
        tarnfall.Scene(path)
    assert "a--b.r16: it has no units, so using height_scale=" in caplog.text
    with pytest.raises(tarnfall.Error, match=r"check raw_size and raw_type$"):
        tarnfall.Scene(path, raw_size=(7, 7))
