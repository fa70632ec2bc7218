//! Where the Earth has dry land below sea level.

use std::ops::RangeInclusive;

/// Degrees north and east.
struct Area(RangeInclusive<f64>, RangeInclusive<f64>);

/// Dry land below sea level that is large enough to run off the edge of a tile.
const DEPRESSIONS: [Area; 12] = [
    Area(35.5..=37.3, -117.7..=-116.3), // Death Valley
    Area(32.2..=33.9, -116.4..=-115.1), // Salton Sink
    Area(30.5..=33.1, 35.15..=35.9),    // Jordan Rift
    Area(28.5..=30.5, 25.0..=31.1),     // Qattara, Siwa and Faiyum
    Area(33.6..=34.7, 5.7..=8.2),       // the chotts
    Area(13.2..=14.6, 39.9..=41.05),    // Danakil
    Area(42.3..=43.1, 88.2..=90.2),     // Turpan
    Area(45.0..=50.0, 44.5..=55.0),     // north of the Caspian
    Area(36.3..=45.0, 46.0..=58.0),     // round the rest of it
    Area(-29.8..=-27.6, 136.5..=138.2), // Kati Thanda
    Area(51.8..=53.1, 4.6..=6.2),       // the polders of Holland
    Area(-50.0..=-49.3, -69.0..=-68.0), // San Julián
];

/// Metres below sea level of the lowest dry land, which is the Dead Sea's shore.
pub const DEEPEST: f64 = 440.0;

/// Whether a place lies in one of the great depressions.
pub fn holds(latitude: f64, longitude: f64) -> bool {
    DEPRESSIONS
        .iter()
        .any(|Area(north, east)| north.contains(&latitude) && east.contains(&longitude))
}
