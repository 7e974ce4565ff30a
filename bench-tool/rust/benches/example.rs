//! A suite for `cargo bench`. With `benchgrind check` as Cargo's runner it is a gate.

use benchgrind::{bench, escape, ops, pause};
use std::collections::BTreeSet;

fn scrambled(count: u32) -> Vec<u32> {
    (0..count).map(|i| i.wrapping_mul(2_654_435_761)).collect()
}

fn main() {
    for count in [100, 1000] {
        let input = scrambled(count);
        let mut items = input.clone();
        bench(format!("sort/{count}"), || {
            {
                let _pause = pause();
                items.copy_from_slice(&input);
            }
            escape(&mut items).sort_unstable();
            ops(items.len());
        });
    }

    let set: BTreeSet<u32> = scrambled(1000).into_iter().collect();
    bench("lookup", || set.contains(&escape(12345)));
}
