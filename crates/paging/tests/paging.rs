#![allow(missing_docs)]

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, mpsc};

use tarnfall_paging::*;

/// Pages are numbers. Key 13 cannot be loaded or saved, and key 99 loads until it is cancelled.
#[derive(Default)]
struct Disk {
    saved: Mutex<BTreeMap<u32, u32>>,
    loads: Mutex<Vec<u32>>,
    stuck: Option<mpsc::Sender<()>>,
}

impl Store for Disk {
    type Key = u32;
    type Page = u32;
    type Error = &'static str;

    fn load(&self, key: u32, job: &Job) -> Result<u32, Self::Error> {
        self.loads.lock().unwrap().push(key);
        if key == 99 {
            self.stuck.as_ref().unwrap().send(()).unwrap();
            while !job.is_cancelled() {
                std::thread::yield_now();
            }
        }
        let page = self.saved.lock().unwrap().get(&key).copied().unwrap_or(0);
        (key != 13).then_some(page).ok_or("bad")
    }

    fn save(&self, key: u32, page: &u32) -> Result<(), Self::Error> {
        std::thread::yield_now();
        (key != 13).then(|| self.saved.lock().unwrap().extend([(key, *page)])).ok_or("full")
    }
}

fn pager(disk: &Arc<Disk>, budget: u64, workers: usize, caches: bool) -> Pager<Disk> {
    let mut limits = Limits::new(budget);
    (limits.workers, limits.caches) = (workers, caches);
    Pager::new(disk.clone(), limits).unwrap()
}

fn settle(pager: &mut Pager<Disk>, keys: &[u32]) -> String {
    pager.want((0..).zip(keys).map(|(rank, &key)| Want::load(key, f64::from(rank))));
    let word = |event| match event {
        Event::Loaded { key, .. } => format!("+{key}"),
        Event::Reloaded { key, page } => format!("{key}={page}"),
        Event::Unloaded { key } => format!("-{key}"),
        Event::LoadFailed { key, error } => format!("{key}:{error}"),
        Event::SaveFailed { key, page, error } => format!("{key}={page}:{error}"),
        _ => unreachable!(),
    };
    Vec::from_iter(std::iter::from_fn(|| pager.wait_for_event()).map(word)).join(" ")
}

#[test]
fn pages_load_by_priority_until_the_budget_is_full() {
    let mut pager = pager(&Arc::default(), 3, 1, false);
    assert_eq!(settle(&mut pager, &[7, 2, 7, 5, 1]), "+7 +2 +5");
    assert_eq!(settle(&mut pager, &[1, 7]), "-5 -2 +1");
    assert!(pager.is_idle());
}

#[test]
fn a_cache_gives_up_what_has_gone_longest_unwanted() {
    let mut pager = pager(&Arc::default(), 3, 1, true);
    let rounds = [1, 2, 3, 1, 4].map(|key| settle(&mut pager, &[key]));
    assert_eq!(rounds, ["+1", "+2", "+3", "", "-2 +4"]);
}

#[test]
fn a_teleport_cancels_running_and_queued_loads_without_an_event() {
    let (stuck, has_stuck) = mpsc::channel();
    let disk = Arc::new(Disk { stuck: Some(stuck), ..Disk::default() });
    let mut pager = pager(&disk, 9, 1, false);
    pager.want([Want::load(99, 0.0), Want::load(1, 1.0)]);
    has_stuck.recv().unwrap();
    assert!(pager.next_event().is_none() && !pager.is_idle());
    assert_eq!(settle(&mut pager, &[2]), "+2");
    assert_eq!(*disk.loads.lock().unwrap(), [99, 2]);
}

#[test]
fn failures_are_reported_once_and_a_failed_save_returns_its_page() {
    let mut pager = pager(&Arc::default(), 9, 1, false);
    assert_eq!(settle(&mut pager, &[13, 1]), "13:bad +1");
    pager.save(13, 8);
    pager.save(1, 5);
    pager.reload([1]);
    assert_eq!(settle(&mut pager, &[13, 1]), "13=8:full 1=5");
}

#[test]
fn events_pair_up_and_edits_survive_any_order_of_wants() {
    for seed in 0..40 {
        let (mut random, disk) = (fastrand::Rng::with_seed(seed), Arc::default());
        let mut pager = pager(&disk, 10, 3, seed % 2 == 0);
        let (mut held, mut edits) = (BTreeMap::new(), BTreeMap::new());
        let mut apply = |pager: &mut Pager<Disk>, event| match event {
            Event::Loaded { key, page } => {
                let count = edits.entry(key).or_insert(0);
                assert_eq!(page, *count, "a load overtook a save");
                *count += 1;
                assert!(held.insert(key, page + 1).is_none() && held.len() <= 5);
            }
            Event::Unloaded { key } => pager.save(key, held.remove(&key).unwrap()),
            other => panic!("{other:?}"),
        };
        for _ in 0..200 {
            let first = random.u32(20..30);
            pager.want((first..first + 7).map(|key| Want::load(key, random.f64()).costing(2)));
            let blocks = random.u8(..3) == 0;
            while let Some(event) = if blocks { pager.wait_for_event() } else { pager.next_event() }
            {
                apply(&mut pager, event);
            }
        }
        pager.close().into_iter().for_each(|event| apply(&mut pager, event));
        drop(pager);
        assert!(held.is_empty() && edits.len() > 10);
        assert_eq!(*disk.saved.lock().unwrap(), edits);
    }
}

#[test]
fn the_grid_loads_within_one_radius_and_holds_within_the_other() {
    let mut grid = GridStrategy::new([10.0, 20.0], 6.0, 16.0);
    let keys = |grid: &GridStrategy, only_holds: bool| {
        let wants =
            grid.wants(&[[-5.0, 10.0]]).into_iter().filter(|it| it.only_holds == only_holds);
        BTreeSet::from_iter(wants.map(|want| (want.key.column, want.key.row)))
    };
    assert_eq!(keys(&grid, false), BTreeSet::from([(-2, 0), (-1, 0), (0, 0)]));
    assert_eq!(keys(&grid, true).len(), 8);
    grid.first = GridKey { column: 0, row: 0 };
    assert_eq!(keys(&grid, true), BTreeSet::from([(0, 1), (1, 0)]));
    assert!(grid.wants(&[[f64::NAN, 0.0], [1e300, 0.0]]).is_empty());
}

#[test]
fn views_want_ancestors_first_and_then_what_looks_largest() {
    let mut views = ViewStrategy::new(1_u32, |key, root| (key != root).then_some(key / 2));
    views.need(4, 900.0);
    views.need(7, 5.0);
    let mut wants = views.take_wants();
    wants.sort_by(|a, b| a.priority.total_cmp(&b.priority));
    assert_eq!(Vec::from_iter(wants.iter().map(|want| want.key)), [1, 3, 7, 2, 4]);
    assert_eq!(views.take_wants().len(), 1);
}
