//! Keeps the memory of a server that runs for months near what it holds.

/// glibc maps a large block apart from its heap, and hands it back when it is freed. But each time
/// it also raises its idea of large, so that later indexes land in the heap and leave holes there:
/// after a few refreshes, nearly twice the memory. Naming a size turns that off.
pub fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        /// Above the buffers that a download goes through, which come and go too often.
        const LARGE: libc::c_int = 512 << 10;
        // SAFETY: it takes two integers, and there is no other thread yet.
        #[expect(unsafe_code, reason = "no safe crate wraps this call")]
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE)
        };
    }
}
