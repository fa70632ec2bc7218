//! `--overlay` and `--label`, whose order on the command line counts.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, Command, FromArgMatches};

/// Each overlay's file, and the property that labels it.
#[derive(Clone, Default)]
pub struct OverlayArguments(pub Vec<(PathBuf, Option<String>)>);

#[derive(Args)]
struct Flags {
    /// Draw the tracks, outlines and points of a GPX, GeoJSON, KML, Shapefile or GeoPackage; repeats
    #[arg(long, value_name = "FILE")]
    overlay: Vec<PathBuf>,
    /// The property that labels the features of the --overlay before it [default: a point's name]
    #[arg(long, value_name = "PROPERTY", requires = "overlay")]
    label: Vec<String>,
}

impl FromArgMatches for OverlayArguments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let Flags { overlay: files, label: labels } = Flags::from_arg_matches(matches)?;
        let places = |flag: &str| Vec::from_iter(matches.indices_of(flag).into_iter().flatten());
        let overlay_places = places("overlay");
        let mut overlays = Vec::from_iter(files.into_iter().map(|file| (file, None)));
        for (label, place) in labels.into_iter().zip(places("label")) {
            let before = overlay_places.partition_point(|own| *own < place).checked_sub(1);
            let owner = before.or((overlays.len() == 1).then_some(0));
            let Some(slot) = owner.map(|at| &mut overlays[at].1).filter(|slot| slot.is_none())
            else {
                let advice = "give each --label after the --overlay that it is for, one to each\n";
                return Err(clap::Error::raw(ErrorKind::ArgumentConflict, advice));
            };
            *slot = Some(label);
        }
        Ok(Self(overlays))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

impl Args for OverlayArguments {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}
