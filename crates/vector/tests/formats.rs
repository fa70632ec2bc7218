//! The same lake, with its island, in every format.

use std::fs;
use std::io::Write;
use std::path::Path;

use glam::DVec2;
use tarnfall_vector::{Error, Geometry, Layer, System, VectorFile, read, snapshot};

const RINGS: [[[f64; 2]; 4]; 2] = [
    [[1.0, 2.0], [1.0, 9.0], [8.0, 2.0], [1.0, 2.0]],
    [[2.0, 3.0], [4.0, 3.0], [2.0, 5.0], [2.0, 3.0]],
];

fn read_files(files: &[(&str, &[u8])]) -> Result<Layer, Error> {
    Ok(read_whole(files)?.layers.remove(0))
}

fn read_whole(files: &[(&str, &[u8])]) -> Result<VectorFile, Error> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    read(&folder.path().join(files[0].0))
}

fn geometries(text: &str) -> Vec<Geometry> {
    let layer = read_files(&[("a", text.as_bytes())]).unwrap();
    layer.features.into_iter().flat_map(|feature| feature.geometries).collect()
}

fn line(points: &[[f64; 2]]) -> Geometry {
    Geometry::Line(points.iter().copied().map(DVec2::from).collect())
}

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn shapefile(records: &[Vec<u8>]) -> Vec<u8> {
    let big = |value: usize| (value as u32).to_be_bytes().to_vec();
    let body =
        records.iter().flat_map(|shape| [big(1), big(shape.len() / 2), shape.clone()].concat());
    let body = Vec::from_iter(body);
    [big(9994), vec![0; 20], big((100 + body.len()) / 2), words(&[1000, 5]), vec![0; 64], body]
        .concat()
}

fn lake_record() -> Vec<u8> {
    [words(&[5]), vec![0; 32], words(&[2, 8, 0, 4]), bytes_of(RINGS.as_flattened())].concat()
}

/// With one record, whose one field is `NAME`.
fn table(language_driver: u8, name: &[u8]) -> Vec<u8> {
    let header = [&[3, 99, 1, 1, 1, 0, 0, 0, 65, 0, 17, 0][..], &[0; 17], &[language_driver, 0, 0]];
    let field = [&b"NAME\0\0\0\0\0\0\0C\0\0\0\0\x10"[..], &[0; 15]];
    [&header.concat()[..], &field.concat(), b"\r ", name, &vec![b' '; 16 - name.len()], b"\x1A"]
        .concat()
}

/// With a row called Étang for each of `geometries`, which are well-known binary. It stays open.
fn geopackage(path: &Path, journal: &str, geometries: &[Vec<u8>]) -> rusqlite::Connection {
    let database = rusqlite::Connection::open(path).unwrap();
    database.pragma_update(None, "journal_mode", journal).unwrap();
    let tables = r#"CREATE TABLE gpkg_contents (a);
        CREATE TABLE gpkg_spatial_ref_sys AS SELECT 1 srs_id, 'epsg' organization, 2056 organization_coordsys_id, '' definition;
        CREATE TABLE gpkg_geometry_columns AS SELECT 'a"; --' table_name, 'geom' column_name, 1 srs_id;
        CREATE TABLE "a""; --" (geom, name);
        INSERT INTO "a""; --" VALUES (NULL, 'Nowhere');"#;
    database.execute_batch(tables).unwrap();
    for geometry in geometries {
        let blob = [&b"GP\0\x01"[..], &words(&[1]), geometry].concat();
        database.execute(r#"INSERT INTO "a""; --" VALUES (?, 'Étang')"#, [blob]).unwrap();
    }
    database
}

fn binary(kind: u32, count: usize, body: Vec<u8>) -> Vec<u8> {
    [vec![1], words(&[kind, count as u32]), body].concat()
}

fn lake_binary() -> Vec<u8> {
    binary(3, 2, RINGS.map(|ring| [words(&[4]), bytes_of(&ring)].concat()).concat())
}

fn assert_is_the_lake(layer: &Layer) {
    let rings = RINGS.map(|ring| ring.map(DVec2::from).to_vec());
    assert_eq!(layer.features[0].geometries, [Geometry::Area(rings.into())]);
    assert_eq!(layer.features[0].property("name"), Some("Étang"));
}

fn bytes_of(points: &[[f64; 2]]) -> Vec<u8> {
    points.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

#[test]
fn text_formats_are_read_in_the_encoding_that_they_declare() {
    let json = format!(
        r#"{{"type":"Feature","properties":{{"name":"Étang","n":null}},"geometry":{{"type":"Polygon","coordinates":{RINGS:?}}}}}"#
    );
    assert_is_the_lake(
        &read_files(&[("a.JSON", format!("\u{feff}{json}\r\n").as_bytes())]).unwrap(),
    );

    let ring = |ring: &[[f64; 2]; 4]| {
        format!(
            "<LinearRing><coordinates>{}</coordinates></LinearRing>",
            ring.map(|[x, y]| format!("{x}, {y},0")).join("\n")
        )
    };
    let kml = format!(
        "<kml xmlns='x'><Placemark><name>Étang</name><Polygon>{}</Polygon></Placemark></kml>",
        RINGS.each_ref().map(ring).concat()
    );
    let wide = Vec::from_iter(format!("\u{feff}{kml}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_is_the_lake(&read_files(&[("a.kml", &wide)]).unwrap());

    let kmz =
        zipped(&[("doc.kml", b"<kml><NetworkLink/></kml>"), ("layers/a.KML", kml.as_bytes())]);
    assert_is_the_lake(&read_files(&[("a.kmz", &kmz)]).unwrap());

    let named = |encoding: &str, name: &[u8]| {
        let start =
            format!("<?xml version='1.0' encoding='{encoding}'?><gpx><wpt lat='2' lon='1'><name>");
        read_whole(&[("a.gpx", &[start.as_bytes(), name, b"</name></wpt></gpx>"].concat())])
    };
    for (encoding, bytes, name) in [
        ("windows-1251", &b"\xCE\xE7\xE5\xF0\xEE"[..], "Озеро"),
        ("Shift_JIS", b"\x8C\xCE", "湖"),
        ("UTF-16", b"Lake &amp; &#xC9;tang & Co", "Lake & Étang & Co"),
    ] {
        let file = named(encoding, bytes).unwrap();
        assert_eq!(
            (file.layers[0].features[0].property("name"), file.notes.len()),
            (Some(name), 0)
        );
    }
    assert!(named("UTF-8", b"\xC9tang").unwrap().notes[0].contains("not UTF-8"));
    assert!(matches!(named("EBCDIC", b""), Err(Error::Encoding(_))));

    let gpx = b"<?xml version='1.0' encoding='ISO-8859-1'?><gpx><wpt lat='2' lon='1'><name>\xC9tang</name></wpt>\
        <trk><trkseg><trkpt lat='2' lon='1'><time>?</time></trkpt><trkpt lat='NaN' lon='0'/>\
        <trkpt lat='4' lon='3'/></trkseg></trk></gpx>";
    let walk = read_files(&[("a.gpx", gpx)]).unwrap();
    assert_eq!(walk.features[0].property("NAME"), Some("Étang"));
    assert_eq!(
        walk.features[1].geometries,
        [Geometry::Line(vec![DVec2::new(1.0, 2.0), DVec2::new(3.0, 4.0)])]
    );
}

#[test]
fn a_shapefile_is_read_with_its_table_and_no_damage_to_it_panics() {
    let (shp, dbf) = (shapefile(&[lake_record()]), table(87, b"\xC9tang"));
    let layer = read_files(&[("a.SHP", &shp), ("a.DBF", &dbf), ("a.prj", b"EPSG:2056")]).unwrap();
    assert_is_the_lake(&layer);
    assert_eq!(layer.system, System::Named("EPSG:2056".into()));

    let spoilt =
        |bytes: &[u8], at: usize, value: u8| [&bytes[..at], &[value], &bytes[at + 1..]].concat();
    for at in 0..shp.len() {
        assert!(read_files(&[("a.shp", &shp[..at])]).is_err());
        [0, 0x7F, 0xFF]
            .into_iter()
            .for_each(|value| drop(read_files(&[("a.shp", &spoilt(&shp, at, value))])));
    }
    for at in 0..dbf.len() {
        drop(read_files(&[("a.shp", &shp), ("a.dbf", &dbf[..at])]));
        [0, 0xFF].into_iter().for_each(|value| {
            drop(read_files(&[("a.shp", &shp), ("a.dbf", &spoilt(&dbf, at, value))]))
        });
    }
}

#[test]
fn a_geopackage_s_table_may_have_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gpkg");
    geopackage(&path, "delete", &[lake_binary()]);
    let layers = read(&path).unwrap().layers;
    assert_is_the_lake(&layers[0]);
    assert_eq!(
        (layers[0].features.len(), &layers[0].system),
        (1, &System::Named("EPSG:2056".into()))
    );
}

#[test]
fn a_table_is_read_in_the_code_page_that_it_declares() {
    let shp = shapefile(&[lake_record()]);
    let read = |page: &str, driver: u8, name: &[u8]| {
        read_whole(&[("a.shp", &shp), ("a.dbf", &table(driver, name)), ("a.cpg", page.as_bytes())])
            .unwrap()
    };
    for (page, driver, bytes, name) in [
        ("", 0xC9, &b"\xCE\xE7\xE5\xF0\xEE"[..], "Озеро"),
        ("", 0x64, b"\x9Dka", "Łka"),
        ("ANSI 1251\r\n", 87, b"\xCE\xE7\xE5\xF0\xEE", "Озеро"),
        ("CP932", 0, b"\x8C\xCE", "湖"),
        ("932", 0, b"\x8C\xCE", "湖"),
        ("850", 0, b"\x90tang", "Étang"),
        ("88592", 0, b"\xA3ka", "Łka"),
        ("\u{feff}utf-8", 87, "Étang".as_bytes(), "Étang"),
        ("65001", 0, b"Grand lac de l'\xC3", "Grand lac de l'"),
        ("", 0, "Étang".as_bytes(), "Étang"),
    ] {
        let file = read(page, driver, bytes);
        assert_eq!(
            (file.layers[0].features[0].property("name"), &file.notes[..]),
            (Some(name), &[][..])
        );
    }
    assert!(read("", 0, b"\xC9tang").notes[0].contains(".cpg"));
}

#[test]
fn tracks_are_read_as_watches_and_phones_write_them() {
    let walk = [line(&[[1.0, 2.0], [1.5, 2.5], [3.0, 4.0]])];
    let kml = |list: &str| {
        format!(
            "<kml xsi:schemaLocation='x'><Placemark><LineString><coordinates>{list}</coordinates></LineString></Placemark></kml>"
        )
    };
    let gpx = |body: &str| format!("<!DOCTYPE gpx [<!ENTITY four '4'>]>\n<gpx>{body}</gpx>");
    for text in [
        kml("1,2,0,1.5,2.5,0,3,4,0"),
        kml("1,2,1.5,2.5,3,4"),
        kml("1 , 2 , 900\n1.5 , 2.5 , 910\t3 , 4 , 920"),
        kml("1,2,9, 1.5,2.5,9, 3,4,9,"),
        kml("1,2 <!-- lunch --> 1.5,2.5 <![CDATA[3,4]]>"),
        gpx(
            "<trk><trkseg><trkpt lat='2' lon='1'/><trkpt lat='2.5' lon='1.5'/><trkpt lat='&four;' lon='3'/></trkseg></trk>",
        ),
        gpx(
            "<rte><rtept lat='2' lon='1'><extensions><x:RoutePointExtension><x:rpt lat='2.5' lon='1.5'/>\
            </x:RoutePointExtension></extensions></rtept><rtept lat='4' lon='3'/></rte>",
        ),
    ] {
        assert_eq!(geometries(&text), walk, "{text}");
    }
    let lost = gpx(
        "<trk><trkseg><trkpt lat='0' lon='0'/><trkpt lat='2' lon='0'/><trkpt lat='0.0' lon='0.0'/>\
        <trkpt lat='0' lon='3'/></trkseg></trk>",
    );
    assert_eq!(geometries(&lost), [line(&[[0.0, 2.0], [3.0, 0.0]])]);
    assert!(read_whole(&[("a", lost.as_bytes())]).unwrap().notes[0].contains("2 of its fixes"));
    assert!(matches!(
        read_whole(&[("a", &lost.as_bytes()[..lost.len() - 20])]),
        Err(Error::Damaged(_))
    ));
}

#[test]
fn geojson_is_read_as_gdal_reads_it_and_one_odd_feature_costs_only_itself() {
    let feature = |geometry: &str| {
        format!(
            r#"{{"type":"Feature","id":null,"properties":{{"a":NaN,"b":"\"NaN","c":2.0}},"geometry":{geometry}}}"#
        )
    };
    let good = feature(r#"{"type":"LineString","coordinates":[[1,2,null],[3,4,-Infinity]]}"#);
    let collection = |crs: &str, other: &str| {
        let other = feature(other);
        format!(
            r#"{{"type":"FeatureCollection","crs":{{"properties":{{"name":"{crs}"}}}},"features":[{other},{good}]}}"#
        )
    };
    let walk = line(&[[1.0, 2.0], [3.0, 4.0]]);
    assert_eq!(geometries(&format!("{good}\r\n\u{1E}{good}\n")), [walk.clone(), walk.clone()]);
    let swiss = System::Named("EPSG:2056".into());
    for (crs, other, system, note_count) in [
        ("urn:ogc:def:crs:OGC::CRS84h", r#"{"type":"Point","coordinates":[]}"#, System::Degrees, 0),
        ("urn:ogc:def:crs,crs:EPSG::2056,crs:EPSG::5728", "null", swiss.clone(), 0),
        ("EPSG:2056+5728", r#"{"type":"Polygon","coordinates":[1,2]}"#, swiss.clone(), 1),
        ("http://www.opengis.net/def/crs/EPSG/0/2056", r#"{"type":"Blob"}"#, swiss, 1),
    ] {
        let file = read_whole(&[("a", collection(crs, other).as_bytes())]).unwrap();
        let [only] = &file.layers[0].features[..] else { panic!("{crs}") };
        assert_eq!((&file.layers[0].system, file.notes.len()), (&system, note_count));
        assert_eq!(only.geometries, std::slice::from_ref(&walk));
        assert_eq!(
            ["a", "b", "c"].map(|name| only.property(name)),
            [None, Some("\"NaN"), Some("2")]
        );
    }
}

#[test]
fn zipped_and_gzipped_files_open_and_a_snapshot_keeps_only_what_is_read() {
    let (shp, dbf) = (shapefile(&[lake_record()]), table(87, b"\xC9tang"));
    let zip = zipped(&[
        ("__MACOSX/._lake.shp", b"shadow"),
        ("notes.json", b"[1]"),
        ("data/Lake.shp", &shp),
        ("data/lake.DBF", &dbf),
        ("diary.txt", b"private"),
    ]);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.zip"), &zip).unwrap();
    let kept = snapshot(&folder.path().join("a.zip")).unwrap();
    assert_eq!(zip::ZipArchive::new(std::io::Cursor::new(&kept)).unwrap().len(), 2);

    let path = folder.path().join("a.gpkg");
    geopackage(&path, "wal", &[lake_binary()]);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&fs::read(&path).unwrap()).unwrap();
    let gzip = gzip.finish().unwrap();
    for bytes in [&zip, &kept, &gzip, &zipped(&[("a.gpkg.gz", &gzip)])] {
        assert_is_the_lake(&read_files(&[("a", bytes)]).unwrap());
    }
}

#[test]
fn a_multipatch_is_its_faces_and_a_broken_shape_costs_only_itself() {
    let square = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
    let points = bytes_of(&[&square[..], RINGS.as_flattened()].concat());
    let patches = [words(&[31]), vec![0; 32], words(&[3, 12, 0, 4, 8, 0, 2, 3]), points].concat();
    let broken = [words(&[3]), vec![0; 32], words(&[1, 1000, 0])].concat();
    let file = read_whole(&[("a.shp", &shapefile(&[broken, patches]))]).unwrap();
    let area = |rings: &[&[[f64; 2]]]| {
        Geometry::Area(
            rings.iter().map(|ring| ring.iter().copied().map(DVec2::from).collect()).collect(),
        )
    };
    let faces = [area(&[&square[..3]]), area(&[&square[1..]]), area(&[&RINGS[0], &RINGS[1]])];
    assert_eq!(file.layers[0].features[0].geometries, faces);
    assert!(file.notes[0].contains("1 of its features"));
}

#[test]
fn arcs_are_round_and_a_curved_polygon_is_an_area() {
    let string = |kind: u32, points: &[[f64; 2]]| binary(kind, points.len(), bytes_of(points));
    let half = string(8, &[[-5.0, 0.0], [3.0, 4.0], [5.0, 0.0]]);
    let dome = binary(9, 2, [half, string(2, &[[5.0, 0.0], [-5.0, 0.0]])].concat());
    let surface = binary(12, 1, binary(10, 1, dome));
    let circle = string(8, &[[5.0, 0.0], [-5.0, 0.0], [5.0, 0.0]]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gpkg");
    geopackage(&path, "delete", &[surface, circle, vec![1, 99]]);
    let file = read(&path).unwrap();
    let parts = Vec::from_iter(file.layers[0].features.iter().flat_map(|own| &own.geometries));
    let [Geometry::Area(rings), Geometry::Line(circle)] = parts[..] else { panic!("{parts:?}") };
    let area =
        |ring: &[DVec2]| ring.windows(2).map(|ends| ends[0].perp_dot(ends[1]) / 2.0).sum::<f64>();
    let disc = 25.0 * std::f64::consts::PI;
    assert!((area(&rings[0]) + disc / 2.0).abs() < 0.01 && (area(circle) - disc).abs() < 0.01);
    assert!(rings[0].iter().all(|at| (at.length() - 5.0).abs() < 1e-9 && at.y > -1e-9));
    assert_eq!(file.notes.len(), 1);
}

#[test]
fn a_geopackage_with_a_log_is_read_as_it_is_now_and_nothing_is_made_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(if cfg!(windows) { "a b#%.gpkg" } else { "a b?#%.gpkg" });
    let editor = geopackage(&path, "wal", &[lake_binary()]);
    assert_is_the_lake(&read_files(&[("a", &snapshot(&path).unwrap())]).unwrap());
    drop(editor);
    // A folder in which nothing is made may as well be read-only.
    assert_is_the_lake(&read(&path).unwrap().layers[0]);
    assert_is_the_lake(&read_files(&[("a", &snapshot(&path).unwrap())]).unwrap());
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
