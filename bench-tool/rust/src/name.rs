//! Turns a region's name into the C string that a marker takes.

use core::mem::MaybeUninit;

#[cfg(core_c_str)]
use core::ffi::CStr;
#[cfg(all(feature = "std", not(core_c_str)))]
use std::ffi::CStr;

/// A region's name: text such as `&str` or `String`, or a C string such as `&CStr` or `CString`.
///
/// It ends at its first NUL, if any. `Kind` only keeps the two families apart, and is inferred.
pub trait Name<Kind> {
    #[doc(hidden)]
    fn name_bytes(&self) -> &[u8];
}

pub enum Text {}

impl<T: AsRef<str>> Name<Text> for T {
    fn name_bytes(&self) -> &[u8] {
        self.as_ref().as_bytes()
    }
}

#[cfg(any(core_c_str, feature = "std"))]
pub enum CText {}

#[cfg(any(core_c_str, feature = "std"))]
impl<T: AsRef<CStr>> Name<CText> for T {
    fn name_bytes(&self) -> &[u8] {
        self.as_ref().to_bytes()
    }
}

/// One byte past the tool's limit, so that a longer name is refused and not cut short.
const KEPT_BYTES: usize = 4097;

pub(crate) type Buffer = MaybeUninit<[u8; KEPT_BYTES + 1]>;

/// Consumes the name, so that an owned one is freed before its region opens.
#[inline(never)]
pub(crate) fn terminate<Kind>(name: impl Name<Kind>, buffer: &mut Buffer) {
    let bytes = name.name_bytes();
    let length = bytes.len().min(KEPT_BYTES);
    let start = buffer.as_mut_ptr().cast::<u8>();
    // SAFETY: the buffer has room for KEPT_BYTES and a NUL.
    unsafe {
        start.copy_from_nonoverlapping(bytes.as_ptr(), length);
        start.add(length).write(0);
    }
}
