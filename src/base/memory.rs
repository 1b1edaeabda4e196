//! Gives freed memory back to the system, which the allocator does only while it is busy.

pub fn give_back() {
    // SAFETY: it takes no pointer, and any thread may call it at any time.
    let collect = || unsafe { libmimalloc_sys::mi_collect(true) };
    rayon::broadcast(|_| collect());
    collect();
}
