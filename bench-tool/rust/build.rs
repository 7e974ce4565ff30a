//! Tells the crate whether `core` has `CStr`, which came with Rust 1.64.

use std::{env, process::Command};

fn minor_version() -> Option<u32> {
    let output = Command::new(env::var_os("RUSTC")?).arg("-V").output();
    let version = String::from_utf8(output.ok()?.stdout).ok()?;
    version.split('.').nth(1)?.parse().ok()
}

fn main() {
    let minor = minor_version().expect("`rustc -V` gave no version");
    println!("cargo:rerun-if-changed=build.rs");
    if minor >= 64 {
        println!("cargo:rustc-cfg=core_c_str");
    }
    if minor >= 80 {
        println!("cargo:rustc-check-cfg=cfg(core_c_str)");
    }
}
