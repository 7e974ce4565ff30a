//! Regions of a Rust program. `--cfg` names an edit that none of them executes, as in cases.h.
use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::sync::{Arc, Mutex};

extern "C" {
    fn region_start(name: *const u8);
    fn region_stop();
}

fn escape<T>(value: &T) {
    unsafe { std::arch::asm!("/* {0} */", in(reg) value) }
}

const fn work(amount: u64) -> u64 {
    if cfg!(MORE_WORK) {
        amount * 51 / 50
    } else {
        amount
    }
}

#[inline(never)]
fn region(name: &str, body: &mut dyn FnMut()) {
    unsafe { region_start(name.as_ptr()) };
    body();
    unsafe { region_stop() };
}

#[inline(never)]
fn unrelated_work() {
    if cfg!(EDIT_CODE) && std::env::args().count() > 9 {
        println!("{:?}", std::env::args().rev().collect::<Vec<_>>());
    }
    if cfg!(EDIT_STRINGS) {
        escape(&"a message that no region prints, and that is not a multiple of 8 long");
    }
    if cfg!(EDIT_GLOBALS) {
        static UNUSED: Mutex<[u8; 1111]> = Mutex::new([1; 1111]);
        escape(&UNUSED);
    }
    if cfg!(EDIT_HEAP) {
        escape(&vec![1u8; 1000].leak());
    }
}

#[inline(never)]
fn regions() {
    let mut map = HashMap::new();
    region("fill-hash-map\0", &mut || {
        for key in 0..work(3000) {
            map.insert(key * 7, key);
        }
    });
    region("search-hash-map\0", &mut || {
        escape(&(0..work(5000)).filter_map(|key| map.get(&key)).sum::<u64>());
    });
    let tree: BTreeMap<u64, u64> = (0..3000).map(|key| (key * 3, key)).collect();
    region("search-b-tree\0", &mut || {
        escape(&(0..work(5000)).filter_map(|key| tree.get(&key)).sum::<u64>());
    });
    let mut text = String::with_capacity(1 << 14);
    region("write-text\0", &mut || {
        for item in 0..work(200) {
            writeln!(text, "item {item} weighs {:.2}", item as f64 * 0.37).unwrap();
        }
    });
    region("count-in-threads\0", &mut || {
        let count = Arc::new(Mutex::new(0));
        let spawn = |count: Arc<Mutex<u64>>| {
            std::thread::spawn(move || (0..work(5000)).for_each(|_| *count.lock().unwrap() += 1))
        };
        let workers: Vec<_> = (0..3).map(|_| spawn(count.clone())).collect();
        workers.into_iter().for_each(|worker| worker.join().unwrap());
    });
}

fn main() {
    let frame = [0u8; if cfg!(EDIT_FRAMES) { 1000 } else { 8 }];
    escape(&frame);
    unrelated_work();
    regions();
    escape(&frame);
}
