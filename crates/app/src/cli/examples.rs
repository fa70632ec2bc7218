//! What `--help` ends with.

pub const GENERAL: &str = "\
Examples:
  tarnfall                                     fly round the night lake
  tarnfall island                              or a sunny island; also `alps`
  tarnfall N42E001.hgt                         fly over an SRTM tile
  tarnfall fetch walk.gpx -o walk              download the land round a walk
  tarnfall render -o lake.png --time 30        a still, with no display
  tarnfall render --set water.reflection=cube -o lake.png
  tarnfall info heights.png --json --at 10,20
  tarnfall dem.tif --color-map photo.tif       drape an image by its coordinates
  tarnfall convert dem.tif -o print.stl --max-error 2 --solid
  tarnfall convert tiles/ -o range.tarn        one paged world from a folder
  tarnfall new                                 sculpt a landscape from level ground";

pub const RENDER: &str = "\
Examples:
  tarnfall render dem.tif -o map.png --size 3840x2160
  tarnfall render alps -o dusk.png --set sun.elevation=2
  tarnfall render dem.tif -o walk.png --overlay walk.gpx --title \"Our walk\"
  tarnfall render dem.tif -o park.png --clip park.shp --background \"#ffffff\"
  tarnfall render tiles/ -o view.jpg --stand 42.667,1.398 --summit --panorama --overlay peaks.gpx
  tarnfall render dem.tif -o spin.mp4 --turntable 10
  tarnfall render lake -o frames/%04d.png --frames 300
  tarnfall render dem.tif -o depth.exr --aov depth --eye -4500,1500,4500 --target 0,0,0";

pub const MAP: &str = "\
Examples:
  tarnfall map dem.tif -o sheet.png --style swiss --contours auto --title \"Zion\"
  tarnfall map dem.tif -o relief.tif --crs EPSG:32612 --resolution 20
  tarnfall map dem.tif -o cover.png --color-map landcover.tif --clip park.shp";

pub const INFO: &str = "\
Examples:
  tarnfall info N42E001.hgt
  tarnfall info heights.r16 --raw-size 1025x513 --json --at 0,0 --at 512,256";

pub const CONVERT: &str = "\
Examples:
  tarnfall convert dem.tif -o heights.png
  tarnfall convert dem.tif -o terrain.glb --max-triangles 100000
  tarnfall convert dem.tif -o print.stl --print-width 150 --exaggerate 2
  tarnfall convert dem.tif -o shade.png --map hillshade
  tarnfall convert huge.r32 -o huge.tarn --cell-size 2 --height-scale 1
  tarnfall convert island -o page.dat";

pub const FETCH: &str = "\
Examples:
  tarnfall fetch walk.gpx -o walk && tarnfall walk/scene.toml
  tarnfall fetch 46.55,7.98 --radius 8 --horizon -o eiger
  tarnfall fetch -113.1,37.15,-112.85,37.35 --imagery -o zion";

pub const EXPORT: &str = "\
Examples:
  tarnfall export level.tarn --for unreal -o level/
  tarnfall export dem.tif --vegetation --for gltf -o valley/
  tarnfall export range.tarn --for unity --tile-size 2049 --map-size 1024 -o tiles/";
