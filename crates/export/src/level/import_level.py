"""Places what the manifest beside this file describes. Run it in the editor of Unreal 5."""

import csv
import json
import math
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import unreal

FOLDER = Path(__file__).resolve().parent
NAME = re.sub(r"\W", "_", FOLDER.name)


def location(x: float, y: float, z: float) -> unreal.Vector:
    """From metres with Y up, to centimetres with Z up."""
    return unreal.Vector(100 * x, 100 * z, 100 * y)


def import_meshes(file: str) -> list[unreal.StaticMesh]:
    """Brings one file of the level into the project."""
    task = unreal.AssetImportTask()
    task.filename = str(FOLDER / file)
    task.destination_path = f"/Game/{NAME}/{file.removesuffix('.glb')}"
    task.automated = task.replace_existing = task.save = True
    unreal.AssetToolsHelpers.get_asset_tools().import_asset_tasks([task])
    assets = map(unreal.load_asset, unreal.EditorAssetLibrary.list_assets(task.destination_path))
    return [asset for asset in assets if isinstance(asset, unreal.StaticMesh)]


def new_component(label: str, kind: type) -> Any:
    """One of `kind`, on an actor of its own at the origin."""
    actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
    actor = actors.spawn_actor_from_class(unreal.Actor, unreal.Vector())
    actor.set_actor_label(label)
    actor.set_folder_path(NAME)
    parts = unreal.get_engine_subsystem(unreal.SubobjectDataSubsystem)
    root = parts.k2_gather_subobject_data_for_instance(actor)[0]
    wanted = unreal.AddNewSubobjectParams(parent_handle=root, new_class=kind)
    handle, _ = parts.add_new_subobject(wanted)
    library = unreal.SubobjectDataBlueprintFunctionLibrary
    return library.get_object(library.get_data(handle))


def meshes_of(model: dict[str, Any], shape: int) -> list[unreal.StaticMesh]:
    """A shape that is one mesh gets its levels of detail."""
    meshes = import_meshes(model["shapes"][shape])
    editor = unreal.get_editor_subsystem(unreal.StaticMeshEditorSubsystem)
    levels = [level for level in model["levels"] if level["shape"] == shape]
    for rank, level in enumerate(levels if len(meshes) == 1 else [], start=1):
        editor.set_lod_from_static_mesh(meshes[0], rank, import_meshes(level["file"])[0], 0, True)
    return meshes


def pose(row: dict[str, str]) -> unreal.Transform:
    """Of one row of the list."""
    x, y, z, sunk, scale = (float(row[column]) for column in ("x", "y", "z", "sunk", "scale"))
    yaw = math.radians(float(row["rotation"]))
    east, south = float(row["lean_x"]), float(row["lean_z"])
    top = unreal.Vector(east, south, math.sqrt(max(1 - east**2 - south**2, 0)))
    turn = unreal.MathLibrary.make_rot_from_zx(top, unreal.Vector(math.cos(yaw), math.sin(yaw), 0))
    return unreal.Transform(location(x, y - sunk, z), turn, unreal.Vector(scale, scale, scale))


def plant(manifest: dict[str, Any]) -> None:
    """One component for each shape of each model. Custom data 0 to 2 is the tint."""
    groups = defaultdict(list)
    with open(FOLDER / manifest["instances"], encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            groups[row["model"], int(row["shape"])].append(row)
    models = {model["name"]: model for model in manifest["models"]}
    for (name, shape), rows in groups.items():
        # A name that a spreadsheet would run is listed with ./ before it.
        for mesh in meshes_of(models.get(name) or models[name[2:]], shape):
            kind = unreal.HierarchicalInstancedStaticMeshComponent
            component = new_component(mesh.get_name(), kind)
            component.set_static_mesh(mesh)
            component.set_num_custom_data_floats(3)
            component.add_instances([pose(row) for row in rows], False)
            for index, row in enumerate(rows):
                for channel, column in enumerate(("tint_r", "tint_g", "tint_b")):
                    component.set_custom_data_value(index, channel, float(row[column]), False)


def lay(label: str, spline: dict[str, Any]) -> None:
    """Each point's Y scale is its width in metres."""
    component = new_component(label, unreal.SplineComponent)
    points = [location(*point) for point in spline["points"]]
    component.set_spline_points(points, unreal.SplineCoordinateSpace.WORLD)
    for index, width in enumerate(spline["widths"]):
        component.set_scale_at_spline_point(index, unreal.Vector(1, width, 1))


def main() -> None:
    """Places the instances, the water and the splines."""
    manifest = json.loads((FOLDER / "manifest.json").read_text(encoding="utf-8"))
    plant(manifest)
    for mesh in import_meshes(manifest["water"]) if manifest["water"] else []:
        new_component(mesh.get_name(), unreal.StaticMeshComponent).set_static_mesh(mesh)
    for label in ("river", "road"):
        for spline in manifest[f"{label}s"]:
            lay(label, spline)


main()
