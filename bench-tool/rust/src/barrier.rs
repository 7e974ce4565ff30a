//! Barriers against the optimiser. They stay when the markers are off.

use core::mem::size_of;

macro_rules! with_assembly {
    ($assembly:block else $otherwise:block) => {
        with_assembly!(
            all(
                any(target_arch = "x86_64", target_arch = "x86", target_arch = "aarch64"),
                not(miri)
            ),
            $assembly $otherwise
        )
    };
    ($condition:meta, $assembly:block $otherwise:block) => {{
        #[cfg($condition)]
        $assembly
        #[cfg(not($condition))]
        $otherwise
    }};
}

/// Returns `value`. The compiler must have computed it here, and may assume nothing of the result.
///
/// Like `core::hint::black_box`, it passes the value through memory, at a few instructions.
#[inline(always)]
pub fn escape<T>(mut value: T) -> T {
    if size_of::<T>() != 0 {
        expose(&mut value);
    }
    value
}

#[inline(always)]
fn expose<T>(value: *mut T) {
    with_assembly!({
        // SAFETY: it holds no instruction.
        unsafe { core::arch::asm!("/* {0} */", in(reg) value, options(nostack, preserves_flags)) }
    } else {
        // SAFETY: it reads a local variable.
        unsafe { core::ptr::read_volatile(&value) };
        clobber();
    })
}

/// The compiler must have done all pending writes to escaped memory here. Markers imply it.
#[inline(always)]
pub fn clobber() {
    with_assembly!({
        // SAFETY: it holds no instruction.
        unsafe { core::arch::asm!("", options(nostack, preserves_flags)) }
    } else {
        core::sync::atomic::compiler_fence(core::sync::atomic::Ordering::SeqCst);
    })
}

/// Makes the use of a count depend on this point, so that it cannot drift into the code before.
#[inline(always)]
pub(crate) fn hold(count: &mut usize) {
    with_assembly!({
        // SAFETY: it holds no instruction.
        unsafe { core::arch::asm!("/* {0} */", inout(reg) * count, options(nostack, nomem)) }
    } else {
        let _ = count;
    })
}
