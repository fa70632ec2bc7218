//! The projections that are understood, and what each dialect calls them.

use super::units::plain;

/// A way to flatten a globe.
#[derive(Debug, PartialEq)]
pub(crate) struct Method {
    /// PROJ's name, and any switch that goes with it.
    pub proj: &'static str,
    /// GeoTIFF's numbers for it. The first is the usual one.
    pub codes: &'static [u16],
    /// Its names in well-known text of all dialects, as [`plain`] leaves them.
    pub names: &'static str,
}

const fn method(proj: &'static str, codes: &'static [u16], names: &'static str) -> Method {
    Method { proj, codes, names }
}

#[rustfmt::skip]
static METHODS: [Method; 29] = [
    method("tmerc", &[1, 27], "transversemercator gausskruger transversemercator3d \
        transversemercatorcomplex transversemercatorsouthorientated"),
    method("omerc +no_uoff", &[3], "hotineobliquemercator hotineobliquemercatorvarianta \
        hotineobliquemercatorazimuthnaturalorigin rectifiedskeworthomorphicnaturalorigin"),
    method("omerc", &[9815], "hotineobliquemercatorazimuthcenter hotineobliquemercatorvariantb \
        rectifiedskeworthomorphiccenter obliquemercator"),
    method("somerc", &[], "swissobliquecylindrical swissobliquemercator"),
    method("merc", &[7], "mercator mercator1sp mercator2sp mercatorvarianta mercatorvariantb"),
    method("webmerc", &[], "mercatorauxiliarysphere popularvisualisationpseudomercator"),
    method("lcc", &[8, 9], "lambertconformalconic lambertconformalconic1sp \
        lambertconformalconic2sp lambertconformalconic2spbelgium lambertconicconformal1sp \
        lambertconicconformal2sp lambertconicconformal2spbelgium lambertconicconformal2spmichigan \
        lambertconicconformal1spvariantb"),
    method("laea", &[10], "lambertazimuthalequalarea"),
    method("laea +R_A", &[], "lambertazimuthalequalareaspherical"),
    method("aea", &[11], "albers albersconicequalarea albersequalarea"),
    method("aeqd", &[12], "azimuthalequidistant modifiedazimuthalequidistant"),
    method("eqdc", &[13], "equidistantconic"),
    method("stere", &[14], "stereographic"),
    method(POLAR, &[15], "polarstereographic polarstereographicvarianta \
        polarstereographicvariantb stereographicnorthpole stereographicsouthpole"),
    method("sterea", &[16], "obliquestereographic doublestereographic"),
    method("eqc", &[17], "equirectangular equidistantcylindrical equidistantcylindricalspherical \
        equidistantcylindricalellipsoidal platecarree"),
    method("cass", &[18], "cassinisoldner cassini"),
    method("gnom", &[19], "gnomonic"),
    method("mill +R_A", &[20], "millercylindrical"),
    method("ortho", &[21], "orthographic local"),
    method("poly", &[22], "polyconic americanpolyconic"),
    method("robin", &[23], "robinson"),
    method("sinu", &[24], "sinusoidal"),
    method(NEW_ZEALAND, &[26], "newzealandmapgrid"),
    method("cea", &[28], "cylindricalequalarea lambertcylindricalequalarea behrmann \
        lambertcylindricalequalareaspherical"),
    method("moll", &[], "mollweide"),
    method("eqearth", &[], "equalearth"),
    method("wag4", &[], "wagneriv"),
    method("krovak", &[], "krovak krovaknorthorientated"),
];

/// Stereographic about a pole, which PROJ does not tell from the other kind by name.
pub(super) const POLAR: &str = "polar";
pub(super) const NEW_ZEALAND: &str = "nzmg";

impl Method {
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = plain(name);
        METHODS.iter().find(|method| method.names.split(' ').any(|known| known == name))
    }

    pub fn numbered(code: u16) -> Option<&'static Self> {
        METHODS.iter().find(|method| method.codes.contains(&code))
    }

    pub fn of_proj(name: &str) -> Option<&'static Self> {
        let is_first_word = |method: &&Self| method.proj.split(' ').next() == Some(name);
        let exact = METHODS.iter().find(|method| method.proj == name);
        exact.or_else(|| METHODS.iter().find(is_first_word))
    }
}

/// What a file states of a projection. Angles are degrees, and lengths metres.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Parameters {
    pub latitude: Option<f64>,
    pub longitude: Option<f64>,
    pub first_parallel: Option<f64>,
    pub second_parallel: Option<f64>,
    pub scale: Option<f64>,
    pub azimuth: Option<f64>,
    pub skew: Option<f64>,
    pub easting: Option<f64>,
    pub northing: Option<f64>,
}

/// What a parameter measures.
#[derive(Debug, Clone, Copy)]
pub(super) enum Quantity {
    Angle,
    Length,
    Ratio,
}

impl Parameters {
    /// `value` gives the one of a name, as [`plain`] leaves it, in degrees or metres.
    pub(super) fn by_name(value: impl Fn(&str, Quantity) -> Option<f64>) -> Self {
        let find = |names: &str, quantity| names.split(' ').find_map(|name| value(name, quantity));
        let angle = |names: &str| find(names, Quantity::Angle);
        let length = |names: &str| find(names, Quantity::Length);
        let natural = angle("latitudeofnaturalorigin");
        let origin = angle(
            "latitudeoforigin latitudeofcenter latitudeoffalseorigin latitudeofprojectioncentre",
        );
        let scales = "scalefactor scalefactoratnaturalorigin scalefactoroninitialline \
        scalefactoratprojectioncentre scalefactoronpseudostandardparallel ellipsoidscalingfactor";
        Parameters {
            latitude: origin.or(natural),
            longitude: angle(
                "centralmeridian longitudeofcenter longitudeofnaturalorigin longitudeoffalseorigin \
            longitudeofprojectioncentre longitudeoforigin",
            ),
            first_parallel: angle(
                "standardparallel1 latitudeof1ststandardparallel latitudeofstandardparallel",
            )
            .or(origin.and(natural)),
            second_parallel: angle("standardparallel2 latitudeof2ndstandardparallel"),
            scale: find(scales, Quantity::Ratio),
            azimuth: angle("azimuth azimuthofinitialline azimuthatprojectioncentre"),
            skew: angle("rectifiedgridangle anglefromrectifiedtoskewgrid xyplanerotation"),
            easting: length("falseeasting eastingatfalseorigin eastingatprojectioncentre"),
            northing: length("falsenorthing northingatfalseorigin northingatprojectioncentre"),
        }
    }
}

/// A method with every number settled, and 0 for those that it does not use, so that two spellings
/// of one projection compare alike.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Projection {
    pub method: &'static Method,
    pub latitude: f64,
    pub longitude: f64,
    /// Where the scale is true, from the south. One alone is given twice.
    pub parallels: [f64; 2],
    pub scale: f64,
    pub azimuth: f64,
    pub skew: f64,
    pub easting: f64,
    pub northing: f64,
}

impl Projection {
    pub fn new(method: &'static Method, stated: Parameters) -> Self {
        let latitude = stated.latitude.unwrap_or_default();
        let mut projection = Self {
            method,
            latitude,
            longitude: stated.longitude.unwrap_or_default(),
            parallels: [0.0; 2],
            scale: stated.scale.unwrap_or(1.0),
            azimuth: 0.0,
            skew: 0.0,
            easting: stated.easting.unwrap_or_default(),
            northing: stated.northing.unwrap_or_default(),
        };
        let parallel = stated.first_parallel.unwrap_or(latitude);
        match method.proj {
            "lcc" | "aea" | "eqdc" => {
                let second = stated.second_parallel.unwrap_or(parallel);
                projection.parallels = [parallel.min(second), parallel.max(second)];
            }
            "merc" | "cea" => (projection.latitude, projection.parallels) = (0.0, [parallel; 2]),
            "eqc" => projection.parallels = [stated.first_parallel.unwrap_or_default(); 2],
            POLAR => {
                (projection.latitude, projection.parallels) =
                    (parallel.signum() * 90.0, [parallel; 2])
            }
            "stere" if latitude.abs() == 90.0 => return Self::of(POLAR, stated),
            "somerc" => {
                return Self::of("omerc", Parameters { azimuth: Some(90.0), ..stated });
            }
            "omerc" | "omerc +no_uoff" => {
                projection.azimuth = stated.azimuth.unwrap_or_default();
                projection.skew = stated.skew.unwrap_or(projection.azimuth);
            }
            _ => {}
        }
        projection
    }

    /// `proj` is in the table.
    pub fn of(proj: &'static str, stated: Parameters) -> Self {
        Self::new(Method::of_proj(proj).unwrap_or(&METHODS[0]), stated)
    }

    /// A negative zone is south of the equator.
    pub fn utm(zone: i32) -> Self {
        let stated = Parameters {
            longitude: Some(f64::from(zone.unsigned_abs()) * 6.0 - 183.0),
            scale: Some(0.9996),
            easting: Some(500_000.0),
            northing: (zone < 0).then_some(10_000_000.0),
            ..Parameters::default()
        };
        Self::of("tmerc", stated)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let angles = |it: &Self| {
            [it.latitude, it.longitude, it.parallels[0], it.parallels[1], it.azimuth, it.skew]
        };
        let is_near = |(a, b): (f64, f64)| ((a - b + 180.0).rem_euclid(360.0) - 180.0).abs() < 1e-7;
        self.method == other.method
            && angles(self).into_iter().zip(angles(other)).all(is_near)
            && (self.scale - other.scale).abs() < 1e-9
            && (self.easting - other.easting).abs() + (self.northing - other.northing).abs() < 0.01
    }

    /// As PROJ spells it, with no ellipsoid or unit.
    pub fn definition(&self) -> String {
        let Self { latitude, longitude, scale, azimuth, skew, easting, northing, .. } = *self;
        let (proj, [first, second]) = (self.method.proj, self.parallels);
        let own = match proj {
            "lcc" | "aea" | "eqdc" => format!("{proj} +lat_1={first} +lat_2={second}"),
            "merc" | "cea" | "eqc" if first != 0.0 => format!("{proj} +lat_ts={first}"),
            POLAR => format!("stere +lat_ts={first}"),
            // The general formulae divide by the cosine of the azimuth.
            "omerc" if (azimuth - 90.0).abs() + (skew - 90.0).abs() < 1e-7 => "somerc".into(),
            "omerc" | "omerc +no_uoff" => {
                format!("{proj} +lonc={longitude} +alpha={azimuth} +gamma={skew}")
            }
            _ => proj.into(),
        };
        format!(
            "+proj={own} +lat_0={latitude} +lon_0={longitude} +k_0={scale} +x_0={easting} +y_0={northing}"
        )
    }
}
