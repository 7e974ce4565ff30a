//! The markers' machine code, the same as that of benchgrind.h, and what stands in elsewhere.
//!
//! `signal!` has no operand and `tell!` has one; `ask!` replaces its operand with the answer.
//! None claims to preserve the flags, since `benchgrind time` may patch in an addition.

// Rust 1.63 has no constant operands in assembly, so the codes are spliced in as text.
#[rustfmt::skip]
#[allow(unused_macros)]
macro_rules! code_of {
    (START) => { 1 };
    (STOP) => { 2 };
    (PAUSE) => { 3 };
    (RESUME) => { 4 };
    (OPS) => { 5 };
    (RUNNING) => { 6 };
    (BENCH_BEGIN) => { 7 };
    (BENCH_NEXT) => { 8 };
    (BENCH_ENTER) => { 9 };
    (BENCH_LEAVE) => { 10 };
    (BENCH_END) => { 11 };
}

macro_rules! where_supported {
    (@ $condition:meta, $supported:item $elsewhere:item) => {
        #[cfg($condition)]
        $supported
        #[cfg(not($condition))]
        $elsewhere
    };
    ($supported:item else $elsewhere:item) => {
        where_supported! {
            @ all(
                target_os = "linux",
                any(target_arch = "x86_64", target_arch = "x86", target_arch = "aarch64"),
                not(any(miri, feature = "off"))
            ),
            $supported $elsewhere
        }
    };
}

where_supported! {
    pub(crate) const ENABLED: bool = true;
    else
    pub(crate) const ENABLED: bool = false;
}

where_supported! {
    macro_rules! emit {
        ($kind:ident $(, $direction:tt $operand:expr)?) => {{
            // SAFETY: it jumps over its own signature, and changes only an operand that it declares.
            #[cfg(any(target_arch = "x86_64", target_arch = "x86"))]
            unsafe {
                core::arch::asm!(
                    concat!(".byte 0xeb, 8, 0x0f, 0x1f, 0x84, 0, 0x42, 0x47, ", code_of!($kind), ", 1"),
                    $($direction("eax") $operand,)?
                    options(nostack)
                )
            }
            // SAFETY: as above.
            #[cfg(target_arch = "aarch64")]
            unsafe {
                core::arch::asm!(
                    "b .+12",
                    "movz xzr, #0x4742",
                    concat!("movz xzr, #256 + ", code_of!($kind)),
                    $($direction("x0") $operand,)?
                    options(nostack)
                )
            }
        }};
    }
    else
    macro_rules! emit {
        ($kind:ident) => {{}};
        ($kind:ident, in $operand:expr) => {{ let _ = $operand; }};
        ($kind:ident, inout $operand:expr) => {{ let _ = &mut $operand; }};
    }
}

macro_rules! signal {
    ($kind:ident) => {
        emit!($kind)
    };
}

macro_rules! tell {
    ($kind:ident, $operand:expr) => {
        emit!($kind, in $operand)
    };
}

macro_rules! ask {
    ($kind:ident, $otherwise:expr) => {{
        let mut answer: usize = $otherwise;
        emit!($kind, inout answer);
        answer
    }};
}
