//! Keeps the memory of a server that runs for months near what it holds. Only glibc needs this.

/// glibc maps a large block apart from its heap, and hands it back when it is freed. But each time
/// it also raises its idea of large, so that later indexes land in the heap and leave holes there.
/// Naming a size turns that off. This one is above the buffers that a download goes through.
pub fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    set(libc::M_MMAP_THRESHOLD, 512 << 10);
}

/// Or else each thread that has ever decoded a library keeps 4 MB. That adds up only under many
/// callers, and sharing slows a load a little, so it is for HTTP alone.
pub fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    set(libc::M_ARENA_MAX, 1);
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the standard library does not wrap this call")]
fn set(option: libc::c_int, value: libc::c_int) {
    // SAFETY: it takes two integers, refuses those that it does not know, and holds glibc's own lock.
    unsafe { libc::mallopt(option, value) };
}
