//! Benchgrind's markers for Rust: the only part of Benchgrind that a program sees.
//!
//! ```
//! let mut items = [3, 1, 2];
//! {
//!     let _region = benchgrind::region("sort");
//!     benchgrind::escape(&mut items).sort_unstable();
//!     benchgrind::ops(items.len());
//! }
//! benchgrind::bench("sum", || benchgrind::escape(&items).iter().sum::<i32>());
//! ```
//!
//! Markers exist on Linux for amd64, x86 and arm64. Elsewhere, and with the feature `off`, they
//! do nothing.
//!
//! Copyright (c) 2026 The Benchgrind authors. SPDX-License-Identifier: MIT
#![no_std]
#![warn(missing_docs)]

#[cfg(all(feature = "std", not(core_c_str)))]
extern crate std;

#[macro_use]
mod marker;
mod barrier;
mod name;

pub use barrier::{clobber, escape};
pub use name::Name;

use core::marker::PhantomData;
use name::{terminate, Buffer};

/// Regions and pauses belong to a thread, so their guards must stay in it.
type ThisThread = PhantomData<*const ()>;

/// An open region. Dropping it closes this thread's innermost one.
#[must_use = "the region closes when this is dropped; write `let _region = ...`"]
#[derive(Debug)]
pub struct Region(ThisThread);

/// Opens a region until the guard is dropped, also by an early return or a panic.
#[inline(always)]
pub fn region<Kind>(name: impl Name<Kind>) -> Region {
    if marker::ENABLED {
        signal!(PAUSE);
        start_paused(name);
        signal!(RESUME);
        signal!(RESUME);
    }
    Region(PhantomData)
}

/// Out of line, so that the buffer does not swell the frame of the code that is measured.
/// The caller's pause hides this function from the regions around; a second hides its return from
/// the new one.
#[inline(never)]
fn start_paused<Kind>(name: impl Name<Kind>) {
    let mut buffer = Buffer::uninit();
    terminate(name, &mut buffer);
    tell!(START, buffer.as_ptr());
    signal!(PAUSE);
}

impl Drop for Region {
    #[inline(always)]
    fn drop(&mut self) {
        signal!(STOP);
    }
}

/// A pause. Dropping it resumes counting.
#[must_use = "counting resumes when this is dropped; write `let _pause = ...`"]
#[derive(Debug)]
pub struct Pause(ThisThread);

/// What this thread does until the guard is dropped counts in none of its open regions.
#[inline(always)]
pub fn pause() -> Pause {
    signal!(PAUSE);
    Pause(PhantomData)
}

impl Drop for Pause {
    #[inline(always)]
    fn drop(&mut self) {
        signal!(RESUME);
    }
}

/// Adds operations to the innermost region, for figures per operation.
#[inline(always)]
pub fn ops(count: usize) {
    tell!(OPS, count);
}

/// Whether the program runs under the tool. It does not under `benchgrind time`.
#[inline(always)]
pub fn running() -> bool {
    ask!(RUNNING, 0) != 0
}

struct BenchEnd;

impl Drop for BenchEnd {
    #[inline(always)]
    fn drop(&mut self) {
        signal!(BENCH_END);
    }
}

/// Runs `body` to warm up, then measures it once. Its result escapes, and is dropped in the region.
///
/// Natively the body runs once; under `benchgrind time`, as often as precision needs; when
/// filtered out, not at all.
#[inline(always)]
pub fn bench<Kind, T>(name: impl Name<Kind>, mut body: impl FnMut() -> T) {
    if marker::ENABLED {
        let mut buffer = Buffer::uninit();
        signal!(PAUSE);
        terminate(name, &mut buffer);
        signal!(RESUME);
        tell!(BENCH_BEGIN, buffer.as_ptr());
    }
    let _end = BenchEnd;
    let mut passes = ask!(BENCH_NEXT, 1);
    while passes != 0 {
        signal!(BENCH_ENTER);
        escape(body());
        signal!(BENCH_LEAVE);
        barrier::hold(&mut passes);
        passes -= 1;
        if passes == 0 {
            passes = ask!(BENCH_NEXT, 0);
        }
    }
}
