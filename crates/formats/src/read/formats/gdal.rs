//! Every other format, through GDAL's `gdal_translate` if that is installed.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::geotiff;
use crate::read::auxiliary::{describe, parse_xml};
use crate::read::description::Description;
use crate::read::entry::{Entry, extension_of};
use crate::read::options::ReadOptions;
use crate::read::reader::{
    Contents, Evidence, Reader, Reading, Request, Role, Samples, first_band_note,
};
use crate::read::source::{Source, text_of};
use crate::read::store::Store;
use crate::sidecars::Sidecar;
use crate::window::Window;
use crate::{Picture, Problem, Scratch, limits};

const SIDECARS: &[Sidecar] = &[Sidecar::Header, Sidecar::Companion];
/// The parts of an ArcInfo grid, which is a folder.
const COVERAGE: [&str; 6] =
    ["hdr.adf", "dblbnd.adf", "sta.adf", "prj.adf", "w001001.adf", "w001001x.adf"];

pub const READER: Reader = Reader {
    name: "and whatever GDAL does",
    extensions: &[
        "img", "dem", "dt0", "dt1", "dt2", "bt", "nc", "grd", "sdat", "rst", "hf2", "jp2", "bag",
        "ers", "gpkg", "cub",
    ],
    role: Role::Foreign,
    sidecars: SIDECARS,
    // It is tried last for any file, so this only makes tiles of some.
    recognise: |source, _| {
        source.entry.name().eq_ignore_ascii_case(COVERAGE[0]).then_some(Evidence::Name)
    },
    open,
    picture: Some(picture),
};

/// A file can name others, on servers too. The drivers for services are left out, no address is
/// allowed, and any request that is still made gets a proxy of a kind that does not exist.
const OFFLINE: [(&str, &str); 12] = [
    (
        "GDAL_SKIP",
        "HTTP WMS WMTS WCS DAAS EEDA EEDAI PLMOSAIC PLSCENES OGCAPI STACIT STACTA NGW GTI DODS RDA \
        PostGISRaster GeoRaster TileDB JPIPKAK ECW",
    ),
    ("CPL_VSIL_CURL_ALLOWED_FILENAME", "none"),
    ("GDAL_HTTP_PROXY", NO_PROXY),
    ("GDAL_HTTPS_PROXY", NO_PROXY),
    ("http_proxy", NO_PROXY),
    ("https_proxy", NO_PROXY),
    ("ftp_proxy", NO_PROXY),
    ("all_proxy", NO_PROXY),
    ("PROJ_NETWORK", "OFF"),
    ("GDAL_VRT_ENABLE_PYTHON", "NO"),
    ("CPL_DEBUG", "OFF"),
    ("GDAL_TIFF_INTERNAL_MASK", "YES"),
];
const NO_PROXY: &str = "offline://offline";

/// A file where `gdal_translate` can read it.
struct Input {
    path: PathBuf,
    /// Where it was unpacked, if it had to be.
    unpacked_in: Option<Scratch>,
}

/// Converted when first read, so that only what a crop needs is.
struct Converted {
    input: Input,
    options: ReadOptions,
    is_colour: bool,
    window: Window,
    tiff: Option<Box<dyn Samples>>,
}

fn open(source: &Source, request: &Request<'_>) -> Result<Contents, Problem> {
    let input = Input::of(source)?;
    let bytes = input.translate(&["-of", "VRT"].map(String::from))?.bytes()?;
    let text = String::from_utf8_lossy(&bytes);
    let document =
        parse_xml(&text).ok_or_else(|| Problem::NeedsGdal("GDAL's answer is not XML".into()))?;
    let root = document.root_element();
    let side = |name: &str| root.attribute(name).and_then(|it| it.parse().ok()).unwrap_or_default();
    let size = limits::file_size(side("rasterXSize"), side("rasterYSize"))?;
    let bands = Vec::from_iter(root.children().filter(|it| it.has_tag_name("VRTRasterBand")));
    let sample = bands.first().and_then(|band| band.attribute("dataType")).unwrap_or_default();
    let is_colour = sample == "Byte" && (2..=4).contains(&bands.len());
    let mut description = describe(root, "it")?;
    description.notes.extend((bands.len() > 1 && !is_colour).then(|| first_band_note(bands.len())));
    description.metres_per_unit =
        description.metres_per_unit.or(request.options.encoding.map(|_| 1.0));
    let seems_metric = description.nodata.is_some() || sample.starts_with(['I', 'F']);
    let samples = Converted {
        input,
        options: *request.options,
        is_colour,
        window: Window::whole(size),
        tiff: None,
    };
    Ok(Contents { seems_metric, ..Contents::new(size, description, samples) })
}

fn picture(source: &Source, request: &Request<'_>) -> Result<(Picture, Description), Problem> {
    // Its size is checked before any of it is converted.
    let size = open(source, request)?.size;
    limits::picture_size(size.x, size.y)?;
    geotiff::picture(&Input::of(source)?.to_tiff(Vec::new())?, request)
}

impl Samples for Converted {
    fn read(&mut self, reading: Reading<'_>) -> Result<Vec<f32>, Problem> {
        let tiff = match &mut self.tiff {
            Some(tiff) => tiff,
            none => {
                let (start, size) = (self.window.start, self.window.size());
                let mut arguments = vec!["-srcwin".into()];
                arguments.extend([start.x, start.y, size.x, size.y].map(|it| it.to_string()));
                arguments.extend(
                    ["-b", "1", "-mask", "mask,1"]
                        .into_iter()
                        .filter(|_| !self.is_colour)
                        .map(String::from),
                );
                let contents = geotiff::open(&self.input.to_tiff(arguments)?, &self.options)?;
                if contents.size != size {
                    return Err(Problem::damaged("it changed while it was read"));
                }
                none.insert(contents.samples)
            }
        };
        tiff.read(Reading { window: reading.window.counted_from(self.window.start), ..reading })
    }

    fn focus(&mut self, window: Window) {
        self.window = window;
    }
}

impl Input {
    fn of(source: &Source) -> Result<Self, Problem> {
        let entry = &source.entry;
        if entry.outermost() == entry.unpacked_path() {
            return Ok(Self { path: std::path::absolute(&entry.path)?, unpacked_in: None });
        }
        // Only the last part of each name is used, so a zip writes nowhere else.
        let folder = Scratch::folder_in(&std::env::temp_dir())?;
        let copy = |path: &Path, mut store: Store| {
            let path = folder.path().join(path.file_name().unwrap_or_default());
            io::copy(&mut store, &mut File::create(&path)?).map(|_| path)
        };
        let sidecars =
            SIDECARS.iter().chain(&Sidecar::COMMON).flat_map(|kind| entry.sidecars(*kind));
        for other in sidecars.chain(files_named_in(entry)) {
            copy(&other.path, other.store()?)?;
        }
        Ok(Self {
            path: copy(&entry.unpacked_path(), source.store.at(0))?,
            unpacked_in: Some(folder),
        })
    }

    fn to_tiff(&self, mut arguments: Vec<String>) -> Result<Store, Problem> {
        arguments
            .extend("-of GTiff -co TILED=YES -co BIGTIFF=IF_SAFER".split(' ').map(String::from));
        self.translate(&arguments)
    }

    /// `program` with `arguments` and then this file, kept off the network.
    fn command(&self, program: &str, arguments: &[String]) -> Command {
        // After `./`, no name is taken for an option, a driver's prefix or a `/vsi` address.
        let mut name = OsString::from("./");
        name.push(self.path.file_name().unwrap_or_default());
        let mut command = Command::new(program);
        command.args(arguments).arg(name);
        command.current_dir(self.path.parent().unwrap_or(&self.path)).stdin(Stdio::null());
        command.envs(OFFLINE).env_remove("no_proxy").env_remove("NO_PROXY");
        command
    }

    /// Its output is open and already deleted, so that nothing is left behind.
    fn translate(&self, arguments: &[String]) -> Result<Store, Problem> {
        let folder = Scratch::folder_in(&std::env::temp_dir())?;
        let output = folder.path().join("converted");
        let mut command = self.command("gdal_translate", &[&["-q".into()], arguments].concat());
        let run = command.arg(std::path::absolute(&output)?).output();
        let run = run.map_err(|error| {
            Problem::NeedsGdal(match error.kind() {
                io::ErrorKind::NotFound => {
                    "GDAL's `gdal_translate` would open most other grids, and is \
                    not installed; install it, or convert the file to a GeoTIFF"
                        .into()
                }
                _ => format!("GDAL's `gdal_translate` could not be run: {error}"),
            })
        })?;
        // It goes on past a part that it cannot read, and leaves zeros there.
        let said = String::from_utf8_lossy(&run.stderr);
        let error = said.lines().find(|line| line.starts_with("ERROR") && !line.contains("PROJ"));
        if !run.status.success() || error.is_some() {
            let last = error.or(said.lines().last()).unwrap_or("it failed");
            let cause = String::from_iter(last.chars().filter(|it| !it.is_control()).take(300));
            return Err(Problem::NeedsGdal(format!(
                "`gdal_translate` cannot read it either: {cause}"
            )));
        }
        Ok(Store::on_disk(File::open(output)?)?)
    }
}

/// The other files on disk that GDAL reads for `source`; none if it does not read that at all. Fails
/// for a virtual raster, whose list is never known to be whole.
pub(in crate::read) fn files_used_by(source: &Source) -> Result<Vec<PathBuf>, Problem> {
    let input = Input::of(source)?;
    let arguments = ["-json", "-nomd", "-noct", "-norat"].map(String::from);
    let Ok(run) = input.command("gdalinfo", &arguments).output() else { return Ok(Vec::new()) };
    let report: serde_json::Value = serde_json::from_slice(&run.stdout).unwrap_or_default();
    if report["driverShortName"] == "VRT" {
        let refusal =
            "it is made of other files, so a world cannot hold it; save it as one GeoTIFF";
        return Err(Problem::Unsupported(refusal.into()));
    }
    let names = report["files"].as_array().into_iter().flatten().filter_map(|name| name.as_str());
    let mut files = Vec::from_iter(
        names.map(|name| source.entry.outermost().with_file_name(name.trim_start_matches("./"))),
    );
    let is_unpacked = |file: &PathBuf| {
        let name = file.strip_prefix(source.entry.outermost().with_file_name(""));
        input.unpacked_in.is_some() && name.is_ok_and(|name| name.components().count() == 1)
    };
    files.retain(|file| !is_unpacked(file));
    Ok(files)
}

/// The parts of an ArcInfo grid, or the files that a virtual raster is made of.
pub(in crate::read) fn files_named_in(entry: &Entry) -> Vec<Entry> {
    let names = match &*extension_of(&entry.path) {
        "adf" => COVERAGE.map(String::from).into(),
        "vrt" => {
            let text = text_of(entry).unwrap_or_default();
            let sources = parse_xml(&text).map(|document| {
                let named =
                    document.descendants().filter(|it| it.tag_name().name().starts_with("Source"));
                Vec::from_iter(named.filter_map(|it| it.text()).map(|it| it.trim().to_owned()))
            });
            sources.unwrap_or_default()
        }
        _ => Vec::new(),
    };
    let folder = entry.path.parent().unwrap_or(Path::new(""));
    names.iter().filter_map(|name| entry.neighbour(folder.join(name))).collect()
}
