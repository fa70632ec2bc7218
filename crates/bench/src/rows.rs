//! What is measured, and against whom.

use anyhow::Result;

use crate::clock::Cost;
use crate::land::Land;
use crate::peers::Peer;
use crate::{jobs, landforms, pictures, reading};

pub struct Row {
    /// Picks it on the command line.
    pub name: &'static str,
    pub work: &'static str,
    pub job: fn(&Land) -> Result<Cost>,
    pub peer: Option<Peer>,
}

pub const ROWS: [Row; 21] = [
    Row {
        name: "quadtree",
        work: "Quadtree and LOD errors",
        job: jobs::quadtree,
        peer: Some(Peer::Ogre(&["prepare"])),
    },
    Row {
        name: "normals",
        work: "Normal map",
        job: jobs::normals,
        peer: Some(Peer::Ogre(&["calculate_normals"])),
    },
    Row {
        name: "light",
        work: "Light map at half resolution",
        job: jobs::light,
        peer: Some(Peer::Ogre(&["calculate_lightmap_1024"])),
    },
    Row {
        name: "edit",
        work: "64×64 edit and all derived data",
        job: jobs::edit,
        peer: Some(Peer::Ogre(&["edit64_geometry", "edit64_then_all_derived"])),
    },
    Row {
        name: "save",
        work: "Save, with all maps",
        job: jobs::save,
        peer: Some(Peer::Ogre(&["save_unmodified"])),
    },
    Row {
        name: "open",
        work: "Open, and load all tiles and maps",
        job: jobs::open,
        peer: Some(Peer::Ogre(&["dat_prepare", "dat_load"])),
    },
    Row {
        name: "picture",
        work: "Heights to a shadowed 1280×720 PNG",
        job: pictures::first_picture,
        peer: Some(Peer::Ogre(&["prepare", "load", "background_maps_after_load"])),
    },
    Row {
        name: "first-run",
        work: "The same on a machine's first run",
        job: pictures::very_first_picture,
        peer: None,
    },
    Row {
        name: "frames",
        work: "Six 1280×720 frames at low quality",
        job: pictures::frames,
        peer: Some(Peer::OgreFrames),
    },
    Row {
        name: "detail",
        work: "The same with layers as far out as Ogre's",
        job: pictures::detailed_frames,
        peer: Some(Peer::OgreFrames),
    },
    Row {
        name: "plain",
        work: "That with no clouds or plinth",
        job: pictures::plain_frames,
        peer: Some(Peer::OgreFrames),
    },
    Row {
        name: "noise",
        work: "8-octave fBm on one thread",
        job: jobs::noise,
        peer: Some(Peer::Simdnoise),
    },
    Row {
        name: "mesh",
        work: "Adaptive mesh within 5 m",
        job: jobs::mesh,
        peer: Some(Peer::Pydelatin),
    },
    Row { name: "erosion", work: "Erosion, at half the side", job: jobs::erosion, peer: None },
    Row {
        name: "uplift",
        work: "A range, at a quarter of the side",
        job: landforms::uplift,
        peer: Some(Peer::Fastscapelib),
    },
    Row { name: "glacier", work: "Glaciers on that range", job: landforms::glacier, peer: None },
    Row { name: "talus", work: "Its talus", job: landforms::talus, peer: None },
    Row {
        name: "streams", work: "Its streams, from 0.2 km²", job: landforms::streams, peer: None
    },
    Row {
        name: "geotiff",
        work: "Deflated GeoTIFF to raw heights, whole process",
        job: reading::geotiff,
        peer: Some(Peer::Gdal),
    },
    Row { name: "convert", work: "Rows to a world", job: jobs::convert, peer: None },
    Row { name: "select", work: "Chunks for a 1080p view", job: jobs::select, peer: None },
];
