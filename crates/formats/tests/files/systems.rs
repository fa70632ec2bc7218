//! Coordinate systems in every spelling.

use glam::{DVec2, UVec2, dvec2};
use tarnfall_formats::{Georeference, HeightFormat, HeightMetadata, write_heights};

use super::tiff_maker::{Field, TiffPlan};
use super::*;

const SIZE: UVec2 = UVec2::splat(3);

/// NAD83 / Conus Albers, with heights in feet and without its code.
pub const SPELLINGS: [&str; 5] = [
    r#"COMPD_CS["x",PROJCS["x",GEOGCS["NAD83",DATUM["North_American_Datum_1983",
    SPHEROID["GRS 1980",6378137,298.257222101]],PRIMEM["Greenwich",0],UNIT["degree",0.01745329252]],
    PROJECTION["Albers_Conic_Equal_Area"],PARAMETER["latitude_of_center",23],
    PARAMETER["longitude_of_center",-96],PARAMETER["standard_parallel_1",45.5],
    PARAMETER["standard_parallel_2",29.5],UNIT["metre",1]],VERT_CS["x",UNIT["foot",0.3048]]]"#,
    r#"PROJCS["VERT_GEOG_FEET",GEOGCS["GCS",DATUM["D_North_American_1983",
    SPHEROID["GRS_1980",6378137.0,298.257222101]],UNIT["Degree",0.0174532925199433]],
    PROJECTION["Albers"],PARAMETER["Central_Meridian",-96.0],PARAMETER["Standard_Parallel_1",29.5],
    PARAMETER["Standard_Parallel_2",45.5],PARAMETER["Latitude_Of_Origin",23.0],UNIT["Meter",1.0]],
    VERTCS["NAVD_1988",UNIT["Foot",0.3048]]"#,
    r#"PROJCRS["x",BASEGEOGCRS["x",DATUM["North American Datum 1983",
    ELLIPSOID["x",6378.137,298.257222101,LENGTHUNIT["kilometre",1000]]]],CONVERSION["x",
    METHOD["Albers Equal Area"],PARAMETER["Latitude of false origin",23],
    PARAMETER["Longitude of false origin",-96],PARAMETER["Latitude of 1st standard parallel",29.5],
    PARAMETER["Latitude of 2nd standard parallel",2730,ANGLEUNIT["minute",0.00029088820867]]],
    AXIS["x",east,LENGTHUNIT["metre",1]],AXIS["y",north],AXIS["h",up,LENGTHUNIT["foot",0.3048]]]"#,
    "Projection ALBERS\r\nDatum NAD83\r\nZunits FEET\r\nUnits METERS\r\nParameters\r\n\
    29 30 0.000 /* 1st standard parallel\r\n45 30 0.0\r\n-96 0 0.0\r\n23 0 0.0\r\n0.0\r\n0.0\r\n",
    "+proj=aea +lat_0=23 +lon_0=-96 +lat_1=29.5 +lat_2=45.5 +datum=NAD83 +vunits=ft",
];

/// A grid of 3 × 3 about `centre`, with `system` in its `.prj`.
pub fn placed(system: &str, centre: DVec2, cell: f64) -> Raster {
    let DVec2 { x, y } = centre - cell;
    let grid = format!(
        "ncols 3\nnrows 3\nxllcenter {x}\nyllcenter {y}\ncellsize {cell}\n1 2 3 4 5 6 7 8 90\n"
    );
    read_beside(&[("a.asc", &*grid), ("a.prj", system)]).unwrap()
}

fn exported(raster: &Raster) -> Raster {
    let (folder, mut metadata) = (tempfile::tempdir().unwrap(), HeightMetadata::default());
    let path = &folder.path().join("a.tif");
    metadata.georeference = raster.georeference.clone();
    let field = raster.clone().into_heightfield().unwrap();
    write_heights(path, HeightFormat::GeoTiff, &field, &metadata, &|_| {}).unwrap();
    open(path)
}

/// Longitude and latitude.
fn centre(place: &Georeference) -> DVec2 {
    place.centre(SIZE).map(|it| dvec2(it.longitude, it.latitude)).unwrap()
}

/// With these keys and doubles.
fn keyed(keys: &[[u16; 4]], doubles: &[f64], corner: DVec2, step: f64) -> Raster {
    let file = tempfile::NamedTempFile::new().unwrap();
    let directory = [&[1, 1, 1, keys.len() as u16], keys.as_flattened()].concat();
    let fields = vec![Field::shorts(34_735, &directory), Field::doubles(34_736, doubles)];
    TiffPlan { corner, step: DVec2::splat(step), ..TiffPlan::new(SIZE) }.write_with(
        file.path(),
        fields,
        |at| at.x as f32,
    );
    open(file.path())
}

#[test]
fn every_spelling_of_a_system_means_the_same() {
    for text in SPELLINGS {
        let raster = placed(text, dvec2(0.0, 2e6), 30.0);
        assert!((raster.metres_per_unit.unwrap() - 0.3048).abs() < 1e-6, "{text}");
        let copy = exported(&raster);
        assert_eq!(
            (raster.georeference.unwrap().epsg(), raster.notes.len()),
            (Some(5070), 0),
            "{text}"
        );
        assert_eq!(
            (copy.metres_per_unit, copy.georeference.unwrap().epsg()),
            (Some(1.0), Some(5070))
        );
    }
    let plane = "Projection STATEPLANE\nFipszone 406\nDatum NAD27\nUnits FEET";
    let south = "Projection UTM\nZone 33\nDatum WGS84\nYshift 10000000";
    for (text, code) in
        [(plane, 26_746), (south, 32_733), ("Projection GEOGRAPHIC\nDatum NAD27", 4267)]
    {
        assert_eq!(placed(text, DVec2::splat(40.0), 1.0).georeference.unwrap().epsg(), Some(code));
    }
}

#[test]
fn places_and_cell_sizes_are_gdals_and_last_through_exports_and_worlds() {
    // The system, a place on its map, and from GDAL that place on WGS 84 and 30 units on the ground.
    let rows = [
        ("EPSG:27200", [2_660_000.0, 5_990_000.0], [174.79094, -41.28293], [30.00, 30.00]),
        ("EPSG:9473", [1_500_000.0, -3_900_000.0], [148.49626, -34.82838], [30.09, 29.91]),
        ("EPSG:26711", [500_000.0, 4_000_000.0], [-117.00088, 36.14650], [30.01, 30.01]),
        ("EPSG:27700", [216_000.0, 771_000.0], [-5.01438, 56.79406], [30.00, 30.00]),
        ("EPSG:27572", [600_000.0, 2_200_000.0], [2.33653, 46.79995], [30.00, 30.00]),
        ("EPSG:2056", [2_780_000.0, 1_150_000.0], [9.78280, 46.47712], [30.00, 30.00]),
        ("EPSG:2053", [50_000.0, 2_800_000.0], [28.50347, -25.30560], [30.00, 30.00]),
        ("EPSG:3857", [1_113_195.0, 8_399_738.0], [10.00000, 60.00000], [15.04, 15.01]),
        ("EPSG:4087", [1_000_000.0, 6_679_169.0], [8.98315, 60.00000], [15.04, 30.03]),
        ("EPSG:3031", [200_000.0, 300_000.0], [33.69007, -86.68246], [30.81, 30.81]),
        ("EPSG:32662", [500_000.0, 5_000_000.0], [4.49158, 44.91576], [21.28, 29.95]),
        (
            "+proj=sinu +R=6371007.181",
            [5_000_000.0, 5_000_000.0],
            [63.55390, 44.96603],
            [30.00, 38.12],
        ),
        (
            "+proj=moll +datum=WGS84",
            [4_000_000.0, 6_000_000.0],
            [53.45150, 51.21395],
            [28.01, 35.42],
        ),
        (
            "+proj=stere +lat_0=40 +lon_0=10 +k=0.9 +ellps=GRS80",
            [1_000.0, 2_000.0],
            [10.01302, 40.02001],
            [33.33, 33.33],
        ),
        (
            "+proj=lcc +lat_1=20 +lat_2=60 +lat_0=40 +lon_0=-96 +ellps=intl +towgs84=-87,-98,-121 +units=yd",
            [100_000.0, 50_000.0],
            [-94.85373, 40.43028],
            [29.20, 29.20],
        ),
    ];
    for (system, map, degrees, cell) in rows {
        let raster = placed(system, map.into(), 30.0);
        let saved = Georeference::from_text(&raster.georeference.as_ref().unwrap().to_text());
        for place in
            [exported(&raster).georeference, saved.ok(), raster.georeference].map(Option::unwrap)
        {
            assert!(
                centre(&place).abs_diff_eq(degrees.into(), 3e-5),
                "{system}: {}",
                centre(&place)
            );
            let is_near_true = DVec2::from(cell).abs_diff_eq(DVec2::splat(30.0), 0.3);
            let expected = if is_near_true { DVec2::splat(30.0) } else { cell.into() };
            assert!(
                place.cell_size(SIZE).abs_diff_eq(expected, 0.01),
                "{system}: {}",
                place.cell_size(SIZE)
            );
        }
    }
}

#[test]
fn keys_may_leave_units_to_a_code_or_spell_everything_out() {
    let plane = keyed(
        &[[1024, 0, 1, 1], [3072, 0, 1, 26_746], [4096, 0, 1, 8050]],
        &[],
        dvec2(2e6, 4e5),
        3937.0,
    );
    assert_eq!(
        (plane.cell_size(), plane.metres_per_unit),
        (Some(DVec2::splat(1200.0)), Some(0.3048))
    );
    assert_eq!(placed("EPSG:32611+8051", DVec2::ZERO, 1.0).metres_per_unit, Some(0.3048));
    assert_eq!(exported(&plane).metres_per_unit, Some(1.0));

    let sphere =
        [[1024, 0, 1, 2], [2048, 0, 1, 32_767], [2057, 34_736, 1, 0], [2058, 34_736, 1, 0]];
    let mars = keyed(&sphere, &[3_396_190.0], dvec2(226.985, 60.015), 0.01).georeference.unwrap();
    assert!(mars.cell_size(SIZE).abs_diff_eq(dvec2(296.373, 592.747), 1e-3) && !mars.is_on_earth());
    assert!(centre(&mars).abs_diff_eq(dvec2(-133.0, 60.0), 1e-9));

    let zone = [[1024, 0, 1, 1], [2048, 0, 1, 4326], [3072, 0, 1, 32_767], [3074, 0, 1, 16_111]];
    let south = keyed(&zone, &[], dvec2(499_985.0, 10_000_015.0), 10.0).georeference.unwrap();
    assert!(centre(&south).abs_diff_eq(dvec2(-117.0, 0.0), 1e-9) && south.is_on_earth());
}

#[test]
fn what_is_not_understood_is_said_and_kept_and_a_guess_is_not_exported() {
    let odd = r#"PROJCS["x",GEOGCS["GCS_WGS_1984"],PROJECTION["Bonne"],UNIT["Foot",0.3048]]"#;
    let raster = placed(odd, DVec2::ZERO, 10.0);
    for raster in [exported(&raster), raster] {
        assert!(
            raster.notes[0].contains("Bonne") && raster.cell_size() == Some(DVec2::splat(3.048))
        );
    }
    assert!(placed("zone eleven", DVec2::ZERO, 10.0).notes[0].contains("a.prj is not understood"));
    let unlisted = keyed(&[[1024, 0, 1, 1], [3072, 0, 1, 1234]], &[], DVec2::ZERO, 10.0);
    assert!(unlisted.notes[0].contains("EPSG:1234"));

    let guessed = placed("", dvec2(10.0, 60.0), 0.001);
    let place = exported(&guessed).georeference.unwrap();
    assert!(place.is_guessed() && place.epsg().is_none() && place.cell_size(SIZE).x > 55.0);
}

#[test]
fn a_grid_whose_top_is_not_north_says_so() {
    // On this map, north is away from the south pole.
    let polar = placed("EPSG:3031", dvec2(3e5, 0.0), 30.0);
    assert!(polar.notes[0].contains("north is 90° clockwise"), "{:?}", polar.notes);
    assert!(placed("EPSG:3031", DVec2::ZERO, 30.0).notes[0].contains("pole"));
    // This one counts west and south, so it is stored upside down.
    let turned = placed("EPSG:2053", dvec2(5e4, 2.8e6), 30.0);
    assert_eq!((turned.values[0], turned.notes.len()), (90.0, 0));
}

#[test]
fn what_the_first_release_saved_keeps_its_meaning() {
    let saved = |rest: &str| {
        Georeference::from_text(&format!(
            r#"{{"to_map":[0.5,0,0,-0.5,9.5,60.5],"doubles":[],{rest}}}"#
        ))
        .unwrap()
    };
    let guessed = saved(
        r#""metres_per_unit":null,"is_guessed":true,"keys":[[1024,0,1,2],[2048,0,1,4326]],"text":"""#,
    );
    assert_eq!((centre(&guessed), guessed.is_guessed()), (dvec2(10.0, 60.0), true));
    let cited = |unit: &str, text: &str| {
        let keys = format!("[[1024,0,1,32767],[3073,34737,{},0]]", text.len() + 18);
        saved(&format!(
            r#""metres_per_unit":{unit},"is_guessed":false,"keys":{keys},"text":"ESRI PE String = {text}|""#
        ))
    };
    assert_eq!(cited("0.3048", "Projection UTMUnits FEET").cell_size(SIZE), DVec2::splat(0.1524));
    assert!(
        centre(&cited("null", "Projection GEOGRAPHICUnits DD"))
            .abs_diff_eq(dvec2(10.0, 60.0), 1e-9)
    );
}

/// Each row has a place in the system of its code, and PROJ 9.9's longitude and latitude for that.
#[test]
fn codes_of_each_kind_place_points_as_proj_does() {
    let rows = [
        (2048, [9973.895, 3536867.405], [18.8945000, -31.9550000]),
        (2056, [2642734.695, 1173350.931], [7.9975000, 46.7100000]),
        (2065, [1158558.300, 583749.783], [16.8015000, 49.2285000]),
        (2096, [177091.497, 317436.460], [128.7425000, 36.3575000]),
        (2263, [1218597.683, 247720.185], [-73.1530000, 40.8435000]),
        (3035, [3672913.206, 3213814.155], [0.6045000, 51.6585000]),
        (3413, [816891.224, -1603239.299], [-18.0000000, 73.5000000]),
        (3857, [-2003750.834, -950381.047], [-18.0000000, -8.5060000]),
        (5514, [-583749.783, -1158558.300], [16.8015000, 49.2285000]),
        (21500, [141968.485, 121367.076], [4.2550000, 50.4045000]),
        (21780, [42734.695, -26649.069], [7.9975000, 46.7100000]),
        (23700, [658974.451, 185985.956], [19.1655000, 47.0180000]),
        (27200, [2416880.615, 5980538.387], [171.8870000, -41.3765000]),
        (27572, [498956.619, 2144663.012], [1.0250000, 46.2945000]),
        (27700, [268307.600, 548833.955], [-4.0510000, 54.8170000]),
        (28992, [104880.955, 558265.097], [4.6405000, 53.0090000]),
        (29192, [468509.168, 8178817.988], [-51.2955000, -16.4725000]),
        (31370, [141914.006, 121517.555], [4.2550000, 50.4045000]),
        (31466, [2542130.860, 5676850.677], [6.6025000, 51.2250000]),
        (32632, [473589.399, 4183667.361], [8.7000000, 37.8000000]),
        (32718, [475947.763, 5128083.417], [-75.3000000, -44.0000000]),
    ];
    for (code, position, expected) in rows {
        let raster = placed(&format!("EPSG:{code}"), position.into(), 1.0);
        let centre = raster.georeference.unwrap().centre(SIZE).unwrap();
        let error = dvec2(centre.longitude, centre.latitude) - DVec2::from(expected);
        assert!(error.length() < 3e-5, "EPSG:{code} is {error} degrees out");
    }
}
