//! What is measured, against whom, and how fast it should be.

use std::time::Duration;

use anyhow::Result;

use crate::clock::Cost;
use crate::land::Land;
use crate::peers::Peer;
use crate::{jobs, pictures, reading};

pub struct Row {
    /// Picks it on the command line.
    pub name: &'static str,
    pub work: &'static str,
    pub job: fn(&Land) -> Result<Cost>,
    pub target: Target,
}

#[derive(Clone, Copy)]
pub enum Target {
    /// So many times as fast as a peer.
    Faster(f64, Peer),
    /// The same, with at most a multiple of its triangles.
    FasterAndLean(f64, Peer, f64),
    Within(Duration),
    Unset,
}

impl Target {
    pub fn peer(self) -> Option<Peer> {
        match self {
            Self::Faster(_, peer) | Self::FasterAndLean(_, peer, _) => Some(peer),
            Self::Within(_) | Self::Unset => None,
        }
    }
}

pub const ROWS: [Row; 17] = [
    Row {
        name: "quadtree",
        work: "Quadtree and LOD errors",
        job: jobs::quadtree,
        target: Target::Faster(25.0, Peer::Ogre(&["prepare"])),
    },
    Row {
        name: "normals",
        work: "Normal map",
        job: jobs::normals,
        target: Target::Faster(15.0, Peer::Ogre(&["calculate_normals"])),
    },
    Row {
        name: "light",
        work: "Light map at half resolution",
        job: jobs::light,
        target: Target::Faster(100.0, Peer::Ogre(&["calculate_lightmap_1024"])),
    },
    Row {
        name: "edit",
        work: "64×64 edit and all derived data",
        job: jobs::edit,
        target: Target::Faster(50.0, Peer::Ogre(&["edit64_geometry", "edit64_then_all_derived"])),
    },
    Row {
        name: "save",
        work: "Save, with all maps",
        job: jobs::save,
        target: Target::Faster(10.0, Peer::Ogre(&["save_unmodified"])),
    },
    Row {
        name: "open",
        work: "Open, and load all tiles and maps",
        job: jobs::open,
        target: Target::Faster(5.0, Peer::Ogre(&["dat_prepare", "dat_load"])),
    },
    Row {
        name: "picture",
        work: "Heights to a shadowed 1280×720 PNG",
        job: pictures::first_picture,
        target: Target::Faster(
            10.0,
            Peer::Ogre(&["prepare", "load", "background_maps_after_load"]),
        ),
    },
    Row {
        name: "first-run",
        work: "The same on a machine's first run",
        job: pictures::very_first_picture,
        target: Target::Unset,
    },
    Row {
        name: "frames",
        work: "Six 1280×720 frames at low quality",
        job: pictures::frames,
        target: Target::Faster(1.0, Peer::OgreFrames),
    },
    Row {
        name: "detail",
        work: "The same with layers as far out as Ogre's",
        job: pictures::detailed_frames,
        target: Target::Faster(1.0, Peer::OgreFrames),
    },
    Row {
        name: "plain",
        work: "That with no clouds or plinth",
        job: pictures::plain_frames,
        target: Target::Faster(1.0, Peer::OgreFrames),
    },
    Row {
        name: "noise",
        work: "8-octave fBm on one thread",
        job: jobs::noise,
        target: Target::Faster(2.0, Peer::Simdnoise),
    },
    Row {
        name: "mesh",
        work: "Adaptive mesh within 5 m",
        job: jobs::mesh,
        target: Target::FasterAndLean(2.0, Peer::Pydelatin, 1.05),
    },
    Row {
        name: "erosion",
        work: "Erosion, at half the side",
        job: jobs::erosion,
        target: Target::Within(Duration::from_secs(5)),
    },
    Row {
        name: "geotiff",
        work: "Deflated GeoTIFF to raw heights, whole process",
        job: reading::geotiff,
        target: Target::Faster(2.0, Peer::Gdal),
    },
    Row { name: "convert", work: "Rows to a world", job: jobs::convert, target: Target::Unset },
    Row {
        name: "select",
        work: "Chunks for a 1080p view",
        job: jobs::select,
        target: Target::Unset,
    },
];
