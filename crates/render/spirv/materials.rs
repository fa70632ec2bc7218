// Written by `cargo xtask compile-shaders`.
[
    ("color_map_on_layers", include_bytes!("color_map_on_layers_terrain.frag.spv"), include_bytes!("color_map_on_layers_ground.frag.spv")),
    ("color_map", include_bytes!("color_map_terrain.frag.spv"), include_bytes!("color_map_ground.frag.spv")),
    ("flat", include_bytes!("flat_terrain.frag.spv"), include_bytes!("flat_ground.frag.spv")),
    ("height", include_bytes!("height_terrain.frag.spv"), include_bytes!("height_ground.frag.spv")),
    ("layers", include_bytes!("layers_terrain.frag.spv"), include_bytes!("layers_ground.frag.spv")),
    ("macro_detail", include_bytes!("macro_detail_terrain.frag.spv"), include_bytes!("macro_detail_ground.frag.spv")),
]
