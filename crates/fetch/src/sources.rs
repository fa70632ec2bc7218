//! Every source of data. All are cloud-optimised GeoTIFFs in degrees on WGS 84, in buckets of Amazon's
//! S3 that need no key.

use glam::IVec2;

#[derive(Debug, PartialEq)]
pub struct Source {
    pub bucket: &'static str,
    /// What follows the bucket's name in its address.
    pub host: &'static str,
    /// `{lat}` and `{lon}` stand for a tile's south-western corner, such as `N46` and `E010`.
    pub key: &'static str,
    /// Degrees on a side of a tile.
    pub tile_size: i32,
    /// As its licence words it for work that is derived from it.
    pub credit: &'static str,
}

const WORLD_COVER_CREDIT: &str = "© ESA WorldCover project 2021 / Contains modified Copernicus \
    Sentinel data (2021) processed by ESA WorldCover consortium";

pub static HEIGHTS_30: Source = Source {
    bucket: "copernicus-dem-30m",
    host: "s3.amazonaws.com",
    key: "Copernicus_DSM_COG_10_{lat}_00_{lon}_00_DEM/Copernicus_DSM_COG_10_{lat}_00_{lon}_00_DEM.tif",
    tile_size: 1,
    credit: "produced using Copernicus WorldDEM-30 © DLR e.V. 2010-2014 and © Airbus Defence and \
        Space GmbH 2014-2018 provided under COPERNICUS by the European Union and ESA; all rights reserved",
};

pub static HEIGHTS_90: Source = Source {
    bucket: "copernicus-dem-90m",
    host: "s3.amazonaws.com",
    key: "Copernicus_DSM_COG_30_{lat}_00_{lon}_00_DEM/Copernicus_DSM_COG_30_{lat}_00_{lon}_00_DEM.tif",
    tile_size: 1,
    credit: "produced using Copernicus WorldDEM-90 © DLR e.V. 2010-2014 and © Airbus Defence and \
        Space GmbH 2014-2018 provided under COPERNICUS by the European Union and ESA; all rights reserved",
};

pub static LAND_COVER: Source = Source {
    bucket: "esa-worldcover",
    host: "s3.eu-central-1.amazonaws.com",
    key: "v200/2021/map/ESA_WorldCover_10m_2021_v200_{lat}{lon}_Map.tif",
    tile_size: 3,
    credit: WORLD_COVER_CREDIT,
};

/// Red, green, blue and infrared, as reflectances in ten thousandths.
pub static IMAGERY: Source = Source {
    bucket: "esa-worldcover-s2",
    host: "s3.eu-central-1.amazonaws.com",
    key: "rgbnir/2021/{lat}/ESA_WorldCover_10m_2021_v200_{lat}{lon}_S2RGBNIR.tif",
    tile_size: 1,
    credit: WORLD_COVER_CREDIT,
};

impl Source {
    /// That of the tile whose south-western corner is at a longitude from −180 to 179, and a latitude.
    pub fn address(&self, corner: IVec2, mirror: Option<&str>) -> String {
        let latitude = format!("{}{:02}", if corner.y < 0 { 'S' } else { 'N' }, corner.y.abs());
        let longitude = format!("{}{:03}", if corner.x < 0 { 'W' } else { 'E' }, corner.x.abs());
        let key = self.key.replace("{lat}", &latitude).replace("{lon}", &longitude);
        match mirror {
            Some(mirror) => format!("{}/{}/{key}", mirror.trim_end_matches('/'), self.bucket),
            None => format!("https://{}.{}/{key}", self.bucket, self.host),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_are_named_for_their_south_western_corners() {
        let tile = "Copernicus_DSM_COG_10_S01_00_W079_00_DEM";
        assert_eq!(
            HEIGHTS_30.address(IVec2::new(-79, -1), None),
            format!("https://copernicus-dem-30m.s3.amazonaws.com/{tile}/{tile}.tif")
        );
        assert_eq!(
            LAND_COVER.address(IVec2::new(9, 45), Some("http://127.0.0.1/all/")),
            "http://127.0.0.1/all/esa-worldcover/v200/2021/map/ESA_WorldCover_10m_2021_v200_N45E009_Map.tif"
        );
    }
}
